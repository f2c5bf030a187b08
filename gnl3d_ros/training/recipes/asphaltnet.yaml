# AsphaltNet as its paper trains it (section 4.1): on ScanNet's clouds (--map) and Nr3D or Sr3D
# (--sentences), without labels. Give own.room_list to keep to the training split.
steps: 150000  # 300 epochs of one room a step
checkpoint_steps: 2000
mixed_precision: "no"
model:
  text: {name: google-bert/bert-base-uncased, layers: 12}
  points: {name: unet, voxel: 0.02, widths: [32, 64, 96, 128, 160, 192, 224], blocks: 2}
  listener: {name: asphaltnet, labels: false, label_matching: false}
data:
  rooms: 0
  validation_rooms: 0
  batch_rooms: 64
  batches_per_step: 1
  group_sizes: {1: 1}
  room_sizes: {2000: 1}
  one_room: true
  augment: {rotations: 360, shift: 0.5, crop: 8, mask_noun: 0.2, synonyms: 0.3}
own: {spoken: 1, held_out: 0.03}
points: {steps: 100000, learning_rate: 0.001}
optimizer: {name: adamw, learning_rate: 0.0001, weight_decay: 0.01, warmup: 0, decay: cosine}
losses: {selection: 1, offset: 1, span: 1, room: 0, roles: 0, senses: 0, match: 0}
