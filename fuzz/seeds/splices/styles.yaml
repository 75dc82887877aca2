31# head
web: &web  # kept
  type: "Web"
  list:
  - a
  - { b: [1, 2], c: ~ }
