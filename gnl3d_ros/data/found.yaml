# How hand-held scans find things, against the tidy sizes of kinds.yaml. Model-labelled, with
# ScanNet's training rooms as a guide.

# The least and the greatest factor on width, depth and height.
sizes:
  wall: [0.25, 1.2, 1, 3, 0.55, 1]
  ceiling: [0.2, 1, 0.1, 1, 1, 4]
  floor: [0.85, 1, 0.75, 1, 1, 5]
  bag: [0.7, 1.3, 0.6, 1.3, 0.6, 1.4]
  bathtub: [0.85, 1, 0.85, 1, 0.8, 1.1]
  bed: [0.75, 1.2, 1, 1.05, 1, 1.5]
  blinds: [0.6, 1.6, 1, 2, 0.6, 1.2]
  books: [0.7, 1.7, 0.6, 1.1, 1, 1.4]
  bookshelf: [0.7, 2, 0.9, 1.4, 0.6, 1.3]
  cabinet: [0.5, 1.8, 0.5, 1.3, 0.55, 1.9]
  chair: [0.85, 1.05, 0.8, 1.05, 0.85, 1.05]
  clothes: [0.6, 1.6, 0.6, 1.3, 0.3, 2.8]
  curtain: [0.4, 1.7, 1, 1.5, 0.8, 1.25]
  door: [0.8, 1.05, 0.6, 1.3, 1, 1.03]
  dresser: [0.7, 1.3, 1, 1.3, 0.9, 1.1]
  file cabinet: [0.8, 1.3, 0.8, 1.05, 0.7, 1.05]
  jacket: [0.7, 1.2, 0.9, 1.4, 0.2, 1.3]
  kitchen cabinet: [0.5, 1.5, 0.2, 1, 0.9, 1.2]
  kitchen cabinets: [0.9, 1.15, 0.3, 1.1, 0.95, 1.2]
  lamp: [0.7, 1.3, 0.7, 1.2, 0.45, 1.35]
  mirror: [0.8, 1.6, 0.8, 1.4, 0.4, 1.2]
  object: [0.25, 1.4, 0.25, 1.3, 0.25, 1.5]
  picture: [0.45, 1.5, 0.3, 1, 0.55, 1.7]
  plant: [0.5, 1.8, 0.5, 1.7, 0.4, 1.8]
  radiator: [0.7, 1.8, 0.5, 1, 0.6, 1.25]
  recycling bin: [0.85, 1.2, 0.75, 1, 0.55, 1.2]
  shelf: [0.7, 1.4, 0.9, 1.2, 0.7, 1.45]
  shower curtain: [0.25, 1, 0.8, 1.7, 1, 1.1]
  stool: [0.75, 1.05, 0.75, 1.05, 0.5, 1.05]
  suitcase: [0.9, 1.5, 0.9, 1.7, 0.35, 1]
  table: [0.5, 1.8, 0.6, 1.35, 0.85, 1.08]
  towel: [0.5, 1.15, 0.6, 1.5, 0.2, 1.6]
  trash can: [0.65, 1.15, 0.55, 1.1, 0.5, 1.2]
  tv: [0.6, 1.15, 1, 1.5, 0.75, 1.2]
  window: [0.45, 1.4, 0.7, 1.4, 0.6, 1.5]

# The share that a segmenter picks out, where it misses many.
seen:
  armchair: 0.65
  backpack: 0.7
  book: 0.45
  bottle: 0.4
  box: 0.5
  ceiling light: 0.3
  cup: 0.35
  end table: 0.4
  floor lamp: 0.4
  light switch: 0.3
  picture: 0.6
  plant: 0.6
  sign: 0.4
  wall shelf: 0.4
