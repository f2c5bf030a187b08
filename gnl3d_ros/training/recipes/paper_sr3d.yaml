# GNL3D as its paper trains it: on ScanNet's clouds (--map) and G-Sr3D-ST built from Sr3D
# (--sentences), without labels. Give own.room_list to keep to the training split.
extends: paper
steps: 520000  # 80 epochs of 8 groups
model:
  listener: {multi_target: false}
data: {rooms: 0, validation_rooms: 0}
own: {groups: single, spoken: 1, held_out: 0.03, other_labels: hidden, other_share: 1, fade: 0.1}
losses: {selection: 1}
