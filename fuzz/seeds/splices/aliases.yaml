52base: &base
  text: |+
    line

  ? key
  : !!str 1
copy:
  <<: *base
  more: >-
    folded
