20a:
  b:
    - c: 1
      d:
    -
      - e
  # note
  f: [g: h, 'i']
