tela_layout: 1
drawing:
  notes:
  - text: |-
      Ask the
      network team
    at: [10, -20]
    size: [200, 56]
  - { text: Front, is_frame: true, is_nested: true, at: [0, 0], size: [200, 56] }
  card_values:
    DBMS:
    - [properties, port]
  steps:
    deploy:
      create: [5, 6]
