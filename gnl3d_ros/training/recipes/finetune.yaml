# Adapts the shipped model to the rooms of --map, and to the wording of --sentences if given.
start_from: default
steps: 600
checkpoint_steps: 200
data:
  rooms: 2000
  scanned: 0  # above 0 this needs sweethome3d-furniture, and keeps up the skill with bare points
  validation_rooms: 300
  batches_per_step: 1
  group_sizes: {1: 60, 2: 25, 4: 15}
  room_sizes: {20: 60, 40: 40}
optimizer: {name: adamw, learning_rate: 0.0004, weight_decay: 0.01, warmup: 30}
curriculum: {pacing: none}
losses: {own_names: 0.2}
