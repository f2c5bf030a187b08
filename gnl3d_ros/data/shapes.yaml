# What each class of kinds.yaml looks like. Model-labelled.
#
# A plain word is a recipe in primitives/; repeating it makes it more likely. `library/id` is a
# model of Debian's sweethome3d-furniture. A class with both uses each sort half of the time.
# A class that is not here uses the recipe that its `shape` names.

wall: wall panel

chair: >-
  chair chair office_chair cc0/oakChair cc0/plasticChair cc0/sillaBlanca cc0/chair cc0/antiqueChair
  cc0/chairWithCushion cc0/chair2 cc0/osakaChair cc0/thonet cc0/armchair ccby/cafe_set_mota_chair
  ccby/cafe_set_tonon_chair ccby/chairWithCushion ccby/ella_chair_f ccby/foldingChair
  ccby/plaidChair ccby/kitchenChair ccby/chair3 ccby/chair4 kator/cafe-chair kator/dining-chair
  kator/office-chair scopia/silla_teca scopia/armchair3 scopia/chair3 scopia/chair4 scopia/chair
  scopia/tubular_chair scopia/plastic_chair scopia/kids_desk_chair scopia/modern_armchair
office chair: office_chair kator/office-chair scopia/office_chair cc0/armchair
armchair: &armchair >-
  armchair cc0/armchair2 cc0/modernArmchair cc0/winchesterArmchair ccby/armchair1 ccby/armChair2
  ccby/fotel kator/mid-century-chair scopia/armchair scopia/armchair1 scopia/armchair2
  scopia/rattanArmchair
sofa chair: armchair cc0/armchair2 cc0/winchesterArmchair ccby/armchair1 ccby/armChair2
recliner: *armchair
dining chair: >-
  chair cc0/oakChair cc0/chairWithCushion cc0/chair2 ccby/kitchenChair ccby/chair3
  kator/dining-chair scopia/chair scopia/chair4 scopia/white_kitchen_chair
folded chair: frame panel
stack of chairs: chair_stack
stool: stool cc0/stool cc0/stool2 ccby/green_stool scopia/kitchen_stool scopia/bar_chair kator/bar-stool
step stool: stool scopia/step-ladder-wood
bench: table cc0/bench cc0/pianoBench kator/bench kator/painted-bench scopia/littlebank
ottoman: box box cylinder
couch: >-
  sofa sofa sofa corner_sofa cc0/L_shaped_sofa cc0/sofa cc0/couch cc0/couch2 cc0/sofa2
  cc0/winchesterSofa ccby/cornerSofa ccby/sofa2 ccby/sofa3 ccby/couch3 kator/mid-century-sofa
  scopia/clear_sofa scopia/simple_sofa scopia/beige_sofa_2seats scopia/beige_sofa
  scopia/burlap_sofa scopia/leather_sofa scopia/sofa_white_beige
futon: sofa kator/futon-couch scopia/convertible-sofa-BZ-closed
bean bag: blob scopia/puff
wheelchair: ccby/wheelchair

table: >-
  table table table round_table cc0/oakTable cc0/table ccby/table ccby/officeTable
  ccby/cafe_set_tonon_table kator/folding-table kator/cafe-table scopia/black_table scopia/table3
  scopia/table4 scopia/wooden_table_office scopia/white_kitchen_table scopia/table-on-trestles
  scopia/table-with-leaning-feet scopia/round-table scopia/wooden_office_alder_table
dining table: table cc0/table ccby/table kator/glass-dining-table scopia/black_table scopia/table4
round table: round_table kator/cafe-table scopia/round-table scopia/bar_table ccby/cafe_set_mota_table
coffee table: >-
  table table round_table ccby/coffeeTable scopia/saloon_table scopia/coffee_table
  scopia/living_room_table scopia/table_wood_and_iron scopia/coffee-table2 scopia/rattanTable
end table: table table round_table nightstand
nightstand: cabinet nightstand nightstand cc0/bedsideTable2 ccby/bedsideTable
desk: >-
  desk desk table cc0/desk cc0/lbDesk ccby/biurko3 ccby/simpleDesk scopia/desk_table
  scopia/kids_desk_table scopia/kids_wooden_desk scopia/wooden_office_pear_table_rect
kitchen counter: counter
bathroom counter: counter
kitchen island: cabinet ccby/kitchenIsland
pool table: cc0/poolTable
foosball table: cc0/table_football
ping pong table: ccby/table_tennis

cabinet: cabinet cc0/cupboard cc0/highCabinet cc0/lowerCabinet cc0/upperCabinet scopia/box_room scopia/office_box
kitchen cabinet: cabinet cc0/drawersCabinet cc0/lowerCabinet cc0/upperCabinet ccby/kitchenLowerCabinet ccby/kitchenUpperCabinet
bathroom vanity: cabinet cabinet cc0/modernVanity cc0/sinkCabinet
file cabinet: cabinet kator/filing-cabinet
dresser: cabinet ccby/dresserWithDrawers
wardrobe: cabinet cc0/wardrobeWithSlidingDoors ccby/wardrobe ccby/wardrobe2 scopia/wardrobe1
closet: cabinet alcove shelf
tv stand: cabinet shelf ccby/tvStand
shelf: shelf cc0/shelves cc0/verticalShelves kator/utility-shelving scopia/kids_shelves cc0/bookcase
bookshelf: shelf cc0/bookcase ccby/bookcase kator/full-bookcase
rack: shelf scopia/clothes-rack scopia/clothes-horse
coat rack: floor_lamp
chest: box ccby/chest kator/trunk-large

bed: >-
  bed cc0/bed1 cc0/bed2 cc0/bed3 cc0/bedWithTexture ccby/lettoCloud ccby/juniorBed scopia/bed1
  scopia/iron_bed scopia/children_bed scopia/captains-bed
bunk bed: ccby/bunkBed scopia/mezzanine-bed
crib: scopia/crib

door: door scopia/door scopia/puerta kator/exterior-door-01 kator/exterior-door-02 kator/exterior-door-05
doors: door scopia/double_door scopia/double_door_2
doorframe: doorframe
bathroom stall: stall
window: window kator/window-01 kator/window-08 scopia/window_2x3 scopia/window_4x3 scopia/window_3x1
blinds: panel kator/window-blinds
shower curtain: curtain kator/showerCurtain
radiator: radiator box cc0/radiator cc0/radiator1 cc0/radiator2 cc0/radiator3 ccby/modernRadiator
air conditioner: box scopia/internal-unity-air-conditioning
fireplace: cabinet scopia/fireplace1
column: panel cylinder
fire extinguisher: bottle cc0/fireExtinguisher
clock: disc
mirror: mirror mirror panel

lamp: >-
  lamp shade cc0/lamp2 ccby/lamp kator/pedestal-vase-lamp scopia/little_lamp1 scopia/little_lamp2
  scopia/little_lamp3 scopia/table_lamp scopia/livingroom_lamp1 cc0/desklamp
desk lamp: cc0/desklamp scopia/desk_lamp1 scopia/desk_lamp2
floor lamp: floor_lamp scopia/living_lamp
light: lamp shade blob cc0/wallLight kator/porch-light
ceiling light: box bowl kator/fluorescent scopia/ceiling-lamp scopia/chandelier-lamp
ceiling fan: cc0/ceilingFan
fan: fan cc0/tableFan cc0/riggedFan
tv: screen screen panel panel mirror cc0/led_tv scopia/wall-flat-tv scopia/tv
monitor: screen
laptop: laptop ccby/laptop kator/apple-ibook-2001
printer: machine scopia/inkjet_and_scanner_printer
copier: machine
projector: box scopia/video-projector
telephone: machine scopia/phone
speaker: box cc0/speaker2 cc0/speaker3
radio: box ccby/radio scopia/mini_stereo
headphones: cc0/headphones
machine: machine
water cooler: machine scopia/water_cooler
vacuum cleaner: stick

refrigerator: box cc0/refrigerator cc0/largeFridge kator/fridge
mini fridge: box
stove: machine ccby/largeStove
oven: box cc0/oven
range hood: box cc0/rangeHood ccby/hood scopia/kitchenHood
microwave: box ccby/microwave
toaster: box scopia/toaster
toaster oven: box scopia/small-oven
coffee maker: machine kator/coffee-maker cc0/coffeeBrewer scopia/coffee_machine
kettle: bottle ccby/boiler scopia/teapot
blender: bottle ccby/kitchenblender
sink: basin basin scopia/small_lavatory scopia/bathroom3 scopia/bathroom4 cc0/washbasin
dish rack: open_box
knife block: box scopia/kitchenKnifeStandSet
pot: bin ccby/largePan
pan: bowl
bowl: bowl scopia/bowl scopia/bowlWithFruits
cup: bin kator/coffee-mug cc0/plasticCup
bottle: bottle ccby/beer_bottle scopia/wine_bottle kator/spray-bottle
tray: open_box scopia/tray
apple: ball
bread: cc0/bread

toilet: toilet cc0/toiletsUnit ccby/toilets_unit_jay_hardy ccby/modernToilet
urinal: cc0/urinal scopia/small-urinal
bathtub: tub ccby/bath_jay_hardy
shower: alcove cc0/showerStall
towel: garment garment box cc0/towel2 cc0/towel3 ccby/towel
toilet paper dispenser: dispenser
paper towel dispenser: dispenser
soap dispenser: dispenser
hand dryer: dispenser
plunger: stick
toilet brush: stick cc0/toiletBrush
washing machine: box machine ccby/washing_machine scopia/clothes_washing_machine
clothes dryer: box machine scopia/dryer_machine
laundry hamper: bin scopia/clothes-basket

storage bin: box open_box
container: box open_box
basket: open_box bin
box: box box box open_box
boxes: box books
crate: open_box
backpack: backpack backpack ccby/backpack
bag: blob backpack
purse: blob cc0/handbag
paper bag: open_box
shoes: shoes scopia/sneakers scopia/mocassin
slippers: shoes cc0/slippers
boots: shoes cc0/bootie
clothes: cloth garment
jacket: garment
hat: scopia/casquette scopia/chapeau
books: books
plant: >-
  plant cc0/littlePlant cc0/decorativePlant cc0/plant ccby/mediumIndoorPlant ccby/spatifilum
  ccby/yuccaPlant ccby/decorativePlant ccby/spider_plant scopia/ficus scopia/maceta
flowers: plant cc0/orchids ccby/tulips scopia/calla_lily_with_roses
vase: bottle scopia/vase1 scopia/vase2 scopia/vase3
statue: person blob cc0/deer
globe: ball
stuffed animal: blob cc0/teddyBear
toy: blob ccby/toyTrain scopia/doll
ball: ball
guitar: guitar cc0/electricGuitar
guitar case: guitar
piano: ccby/piano
music stand: floor_lamp
bicycle: scopia/bicycle ccby/bike
treadmill: ccby/treadmill
ladder: frame scopia/step-ladder-metal
broom: stick scopia/broom
pallet: cc0/pallet
person: >-
  reallusion/female01 reallusion/female02 reallusion/male01 reallusion/male03 reallusion/sitMale01
  reallusion/sitFemale03
object: blob blob box bottle machine cloth
