# GNL3D at the paper's size (section 4.2) with none of our additions, on generated scans.
# It needs a GPU.
steps: 100000
checkpoint_steps: 2000
mixed_precision: "no"
model:
  text: {name: google-bert/bert-base-uncased, layers: 4, trainable: true}
  points:
    points: 1024
    centers: [32, 16]
    radii: [0.2, 0.4]
    neighbours: [32, 32]
    widths: [[64, 64, 128], [128, 128, 256]]
    global_widths: [256, 512, 768]
    width: 768
    measures: false
  listener:
    width: 768
    heads: 12
    feedforward: 2048
    spatial_layers: 4
    consensus_layers: 2
    refinement_layers: 2
    fusion_layers: 4
    reduction: 16
    word_layers: 0
    label_matching: false
    trait_matching: false
    between: false
    object_evidence: false
    relative_geometry: false
    screen: false
    focus: false
    consensus_rooms: null
  thresholds: {room: 0.2, object: 0.1, name: 0}
data:
  rooms: 10000
  scanned: 1.0
  batch_rooms: 32
  batches_per_step: 1
  group_sizes: {1: 1, 2: 1, 4: 1, 8: 1, 16: 1}
  room_sizes: {80: 1}
  augment: {rotations: 4}
points: {rooms: 5000, steps: 30000, learning_rate: 0.001, namer: false}
optimizer: {name: adamw, learning_rate: 0.0001, weight_decay: 0.01, warmup: 5000, decay: cosine}
curriculum: {pacing: linear, stages: 8, share: 1.0}
losses: {room: 1, objects: 1, selection: 0, offset: 0, span: 0, roles: 0, senses: 0}
