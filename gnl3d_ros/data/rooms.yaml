# What each type of room holds. Numbers are mean counts. Model-labelled.

# Added to every room.
everywhere: {door: 1.0, doorframe: 0.4, window: 0.9, trash can: 0.6, picture: 0.5, object: 0.8, box: 0.3,
             light switch: 0.1, ceiling light: 0.1, doors: 0.06, backpack: 0.15, bag: 0.12}

# side: the range of a wall's length, in metres. share: how often the type is drawn.
rooms:
  bedroom:
    {share: 3, side: [2.9, 5.4], things: {bed: 1.3, desk: 0.7, dresser: 0.6, wardrobe: 0.3, closet: 0.1,
     closet door: 0.2, closet wall: 0.15, shelf: 0.4, bookshelf: 0.2, cabinet: 0.25, armchair: 0.15, chair: 0.4, mirror: 0.25,
     shoes: 0.7, clothes: 0.5, backpack: 0.4, laundry hamper: 0.25, suitcase: 0.25, floor lamp: 0.15, towel: 0.2,
     picture: 0.5, poster: 0.2, mini fridge: 0.15, bunk bed: 0.08, storage bin: 0.2, jacket: 0.2, fan: 0.12,
     guitar: 0.06, rug: 0.1, ottoman: 0.1, lamp: 0.3}}
  living room:
    {share: 3, side: [3.6, 7.0], things: {couch: 1.4, armchair: 0.9, sofa chair: 0.3, tv stand: 0.5, table: 0.5,
     end table: 0.5, bookshelf: 0.4, shelf: 0.3, cabinet: 0.4, floor lamp: 0.4, plant: 0.7, picture: 0.9, ottoman: 0.4,
     rug: 0.2, fireplace: 0.1, piano: 0.1, chair: 0.6, stool: 0.2, speaker: 0.2, dining table: 0.15, tv: 0.15,
     sideboard: 0.1, recliner: 0.08, stairs: 0.06, shoes: 0.2, lamp: 0.3}}
  kitchen:
    {share: 2, side: [2.8, 5.5], things: {kitchen cabinets: 1.2, kitchen cabinet: 1.2, stove: 0.8, refrigerator: 0.9,
     dishwasher: 0.35, oven: 0.2, counter: 0.3, cabinet: 0.5, cabinets: 0.2, table: 0.4, dining table: 0.15,
     kitchen island: 0.15, stool: 0.4, trash can: 0.6, recycling bin: 0.4, shelf: 0.3, towel: 0.3, water cooler: 0.1,
     clock: 0.1, paper towel dispenser: 0.15}}
  bathroom:
    {share: 2, side: [1.8, 3.4], things: {toilet: 1.0, bathroom vanity: 0.7, sink: 0.4, bathtub: 0.55, shower: 0.25,
     towel: 1.9, toilet paper: 0.6, bathroom cabinet: 0.25, bar: 0.4, towel rack: 0.15, shelf: 0.2, mat: 0.2,
     scale: 0.1, soap dish: 0.25, shower door: 0.1, light: 0.2, bottle: 0.5, cabinet: 0.15}}
  restroom:
    {share: 0.6, side: [3.0, 5.5], things: {bathroom stall: 2.0, sink: 1.5, urinal: 0.7, toilet: 0.5, bathroom counter: 0.4,
     paper towel dispenser: 1.0, soap dispenser: 0.8, hand dryer: 0.3, trash can: 0.6, bar: 0.7, mirror: 0.5}}
  office:
    {share: 3, side: [3.0, 7.0], things: {desk: 2.2, table: 0.6, file cabinet: 0.9, cabinet: 0.7, bookshelf: 0.7,
     shelf: 0.4, whiteboard: 0.8, chair: 0.9, office chair: 0.4, box: 0.7, couch: 0.15, plant: 0.3, printer: 0.2,
     recycling bin: 0.3, bulletin board: 0.15, board: 0.15, backpack: 0.3, divider: 0.1, coat rack: 0.06}}
  meeting room:
    {share: 1.5, side: [3.6, 7.5], things: {table: 1.2, conference table: 0.3, chair: 2.0, whiteboard: 1.0, tv: 0.4,
     blackboard: 0.2, projector screen: 0.15, cabinet: 0.3, window: 0.7, clock: 0.15, recycling bin: 0.3, board: 0.2,
     stack of chairs: 0.1, podium: 0.08}}
  classroom:
    {share: 0.7, side: [5.0, 9.0], things: {table: 3.5, desk: 1.0, chair: 2.5, blackboard: 0.9, whiteboard: 0.7,
     window: 1.2, cabinet: 0.4, podium: 0.2, clock: 0.3, projector screen: 0.2, column: 0.2}}
  lounge:
    {share: 1.5, side: [4.5, 9.0], things: {armchair: 2.0, sofa chair: 1.2, couch: 1.3, coffee table: 0.9, table: 1.0,
     round table: 0.3, end table: 0.8, chair: 1.2, ottoman: 0.5, plant: 0.7, window: 0.8, lamp: 0.4, bench: 0.3, stool: 0.5,
     column: 0.2, tv: 0.2, sign: 0.2, pool table: 0.05, foosball table: 0.05, vending machine: 0.08}}
  library:
    {share: 0.5, side: [4.0, 8.0], things: {bookshelf: 4.0, shelf: 0.8, table: 1.0, chair: 0.8, armchair: 0.4,
     desk: 0.4, cart: 0.2, step stool: 0.15, sign: 0.3}}
  copy room:
    {share: 0.7, side: [2.5, 5.0], things: {copier: 1.1, counter: 0.7, cabinet: 1.2, cabinets: 0.6, printer: 0.6,
     recycling bin: 1.2, trash can: 0.5, box: 1.0, shelf: 0.6, mailboxes: 0.25, bulletin board: 0.3, shredder: 0.2,
     paper cutter: 0.3, table: 0.3, sign: 0.3}}
  utility room:
    {share: 0.8, side: [2.5, 6.5], things: {shelf: 1.5, box: 2.0, washing machine: 0.8, clothes dryer: 0.6, storage bin: 0.9,
     rack: 0.3, bucket: 0.4, ladder: 0.2, bicycle: 0.2, workbench: 0.2, cabinet: 0.5, laundry hamper: 0.4, broom: 0.3,
     suitcase: 0.4, crate: 0.3, pipe: 0.2, locker: 0.3, pallet: 0.15, machine: 0.2, vacuum cleaner: 0.15}}
  hallway:
    {share: 0.5, side: [1.8, 8.0], things: {door: 2.0, doors: 0.3, picture: 1.0, sign: 0.6, bench: 0.4, plant: 0.4,
     trash can: 0.4, recycling bin: 0.4, fire extinguisher: 0.3, stairs: 0.25, rail: 0.4, shoes: 0.5, mat: 0.3,
     shoe rack: 0.15, bulletin board: 0.2, chair: 0.5}}

# What comes with a piece of furniture, and where.
companions:
  bed: {top: {pillow: 1.9, blanket: 0.25, clothes: 0.2, backpack: 0.1, towel: 0.08, stuffed animal: 0.1, laptop: 0.05},
        beside: {nightstand: 1.1}, above: {picture: 0.3, light: 0.15, wall shelf: 0.08},
        under: {shoes: 0.12, storage bin: 0.12, box: 0.1, suitcase: 0.05}, front: {bench: 0.05, ottoman: 0.05}}
  bunk bed: {top: {pillow: 1.0}, under: {desk: 0.3, dresser: 0.3}}
  nightstand: {top: {lamp: 0.6, telephone: 0.2, book: 0.15, alarm clock: 0.12, bottle: 0.12, tissue box: 0.1}}
  end table: {top: {lamp: 0.5, plant: 0.15, telephone: 0.08, book: 0.1, cup: 0.08}}
  dresser: {top: {tv: 0.25, lamp: 0.2, box: 0.15, bottle: 0.15, books: 0.1, clothes: 0.1}, above: {mirror: 0.25, picture: 0.15}}
  couch: {top: {pillow: 1.3, cushion: 0.2, blanket: 0.12, backpack: 0.08, jacket: 0.05}, front: {coffee table: 0.55, ottoman: 0.1},
          beside: {end table: 0.5, floor lamp: 0.15, plant: 0.1}, above: {picture: 0.5, window: 0.15}}
  armchair: {top: {pillow: 0.25}, beside: {end table: 0.2}, front: {ottoman: 0.12, coffee table: 0.12}}
  sofa chair: {top: {pillow: 0.15}, beside: {end table: 0.2}, front: {coffee table: 0.15}}
  chair: {top: {jacket: 0.02, backpack: 0.025, pillow: 0.015, bag: 0.01, clothes: 0.01}}
  coffee table: {top: {book: 0.25, plant: 0.12, cup: 0.15, remote control: 0.1, magazine: 0.1, tray: 0.06, laptop: 0.06}}
  tv stand: {top: {tv: 0.9, speaker: 0.2}, beside: {speaker: 0.15, plant: 0.15}}
  desk: {front: {office chair: 0.5, chair: 0.45},
         top: {monitor: 0.9, keyboard: 0.45, laptop: 0.2, mouse: 0.12, lamp: 0.18, desk lamp: 0.08, telephone: 0.18, book: 0.15,
               books: 0.15, cup: 0.2, bottle: 0.18, paper: 0.1, printer: 0.06, plant: 0.06, box: 0.1},
         under: {computer tower: 0.3, trash can: 0.15, file cabinet: 0.18, box: 0.1, backpack: 0.08},
         above: {wall shelf: 0.12, shelf: 0.1, cabinet: 0.1, picture: 0.12, whiteboard: 0.08, window: 0.12}}
  table: {around: {chair: 2.8, office chair: 0.6, stool: 0.15},
          top: {monitor: 0.2, laptop: 0.12, bottle: 0.15, cup: 0.15, book: 0.12, plant: 0.1, box: 0.12, lamp: 0.08, telephone: 0.08,
                printer: 0.06, keyboard: 0.08}, under: {box: 0.08, trash can: 0.06, backpack: 0.05}}
  dining table: {around: {chair: 3.0, dining chair: 1.5}, top: {plate: 0.5, bowl: 0.3, cup: 0.5, vase: 0.2, bottle: 0.3}}
  round table: {around: {chair: 2.8}, top: {plant: 0.15, cup: 0.15}}
  conference table: {around: {office chair: 4.5, chair: 3.5}, top: {telephone: 0.3, laptop: 0.3, projector: 0.15}}
  kitchen island: {around: {stool: 2.0}, top: {bowl: 0.4, cutting board: 0.2}}
  workbench: {top: {toolbox: 0.5, box: 0.5}, under: {bucket: 0.3, box: 0.4}}
  piano: {front: {bench: 0.7}, top: {picture: 0.2, lamp: 0.2}}
  bookshelf: {inside: {books: 1.7, book: 0.5, box: 0.2, binder: 0.1}, top: {plant: 0.12, box: 0.15, picture: 0.08}}
  shelf: {inside: {box: 0.5, books: 0.35, bottle: 0.2, towel: 0.12, basket: 0.1, storage bin: 0.15, shoes: 0.1}, top: {box: 0.15, plant: 0.08}}
  wall shelf: {top: {books: 0.5, plant: 0.2, box: 0.2, bottle: 0.2}}
  cabinet: {top: {box: 0.15, printer: 0.1, microwave: 0.08, plant: 0.1, tv: 0.08, books: 0.08, lamp: 0.06}, above: {cabinet: 0.15, picture: 0.12}}
  cabinets: {top: {printer: 0.2, microwave: 0.15, box: 0.2}, above: {cabinets: 0.5}}
  file cabinet: {top: {printer: 0.12, box: 0.1, plant: 0.08, books: 0.08}}
  mini fridge: {top: {microwave: 0.4, coffee maker: 0.15}}
  refrigerator: {above: {kitchen cabinet: 0.3}, top: {box: 0.12}}
  stove: {above: {range hood: 0.5, microwave: 0.3, kitchen cabinet: 0.4}, top: {pot: 0.2, pan: 0.15, kettle: 0.2}}
  kitchen cabinets: {above: {kitchen cabinets: 0.8, kitchen cabinet: 0.3, window: 0.12}, sunk: {kitchen counter: 0.6, sink: 0.55},
                     top: {microwave: 0.35, coffee maker: 0.35, toaster: 0.18, dish rack: 0.18, bottle: 0.4, kettle: 0.12,
                           paper towel roll: 0.15, cup: 0.25, bowl: 0.12}}
  kitchen cabinet: {above: {kitchen cabinet: 0.65}, sunk: {kitchen counter: 0.2, sink: 0.15}, top: {microwave: 0.12, coffee maker: 0.12, toaster: 0.08}}
  counter: {above: {cabinet: 0.4, cabinets: 0.3}, sunk: {sink: 0.3}, top: {printer: 0.2, microwave: 0.2, coffee maker: 0.35, box: 0.3, paper: 0.15},
            under: {trash can: 0.2, recycling bin: 0.15}}
  bathroom vanity: {sunk: {sink: 1.1}, above: {mirror: 0.85, light: 0.15},
                    top: {soap dispenser: 0.2, bottle: 0.4, cup: 0.2, towel: 0.2, tissue box: 0.15, soap dish: 0.12, toothbrush: 0.1}}
  bathroom counter: {sunk: {sink: 1.8}, above: {mirror: 0.9, soap dispenser: 0.7}, under: {trash can: 0.3}}
  sink: {above: {mirror: 0.3, soap dispenser: 0.15}, under: {trash can: 0.08}}
  toilet: {beside: {toilet paper: 0.9, trash can: 0.4, plunger: 0.12, toilet brush: 0.08, bar: 0.15},
           above: {towel: 0.2, picture: 0.12, bathroom cabinet: 0.12, shelf: 0.08}, top: {toilet paper: 0.2, tissue box: 0.08}}
  bathtub: {front: {shower curtain: 0.7, mat: 0.15}, above: {shower wall: 0.5, shower curtain rod: 0.25, bar: 0.25, soap dish: 0.2},
            top: {bottle: 0.4, towel: 0.2}}
  bathroom stall: {front: {bathroom stall door: 0.8}, under: {toilet: 0.8}}
  window: {beside: {curtain: 0.4}, sunk: {blinds: 0.05, curtain: 0.12}, under: {radiator: 0.3, windowsill: 0.05}}
  door: {beside: {light switch: 0.08, trash can: 0.1}, sunk: {doorframe: 0.15}, above: {sign: 0.03, clock: 0.02}}
  whiteboard: {under: {trash can: 0.1, chair: 0.15}}
  washing machine: {top: {laundry detergent: 0.3, laundry hamper: 0.1}}
  copier: {beside: {recycling bin: 0.4}, above: {sign: 0.15}}
  box: {top: {box: 0.15}}
