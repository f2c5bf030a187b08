# The words around the relations of relations.yaml. Written by a language model.
# (a|b) is a choice, {a} an anchor, {noun} and {nouns} the target's class, {n} a count.

command:
  - "(find|choose|select|pick)"
  - "(find|choose|select|pick)"
  - "(please |robot, |now |can you |could you |ok, |)(find|locate|show me|look for|point to|get|grab|fetch|bring me|pick up|identify|search for)"
  - "(please |robot, |now |can you |)(go to|navigate to|drive to|move to|take me to|head to|walk to|go over to|come to|check|inspect|clean)"
  - "(where is|where's|where are|which is|is there|do you see|i need|i want|i am looking for|i'm looking for|help me find)"
  - "(you want|you want to (pick|choose|select)|you are looking for|we want|you need|you should (pick|choose)|click on|the answer is|the target is|your target is)"
  - "(it is|it's|its|this is|that is|it would be|it will be|it is)"
  - "(it is|it's|this is)"
joiner: ["", "", "", "", "that {is}", "that {is}", "which {is}", "(that's|located|sitting|placed|positioned|standing|situated|found|,|, the one|that {is} located)"]
subject: ["the {it}", "the {it}", "this {it}", "this {it}", "the (correct|target|desired|chosen) {it}", "the {it} (you want|you are looking for|i want|we need|in question|to pick)", "{it}"]
verb: ["{is}", "{is}", "{is}", "{is} the one", "{is} (located|placed|sitting|positioned|the one that is)", "(will be|would be|should be|can be found|sits|stands)"]
opening: ["(this is|there is|it is|it's|that is|here is|i see|you will see|the object is|the item is) (a|a|the) {it}", "(a|the) {it}", "(find|look for|choose|select) (the|a) {it}"]
pronoun: ["it", "it", "it", "it", "(the|this) {noun}", "(this one|the one you want|the correct one)"]
group:
  - "there (are|is) {n} {nouns}( in the room| here| in a row| together||)(.|,|;)"
  - "(of|out of|from|among|between) the ({n} |){nouns}(,|)"
  - "(find|look at|look for|locate|you will see|go to) the ({n} |){nouns}(.|,| and)"
  - "in the (group|row|set|pair) of ({n} |){nouns}(,|)"
subgroup:
  - "(of|out of|among|facing|looking at) the ({n} |){nouns} (that are |||){it}(,|,|)"
  - "(there are|you will see|find the) {n} {nouns} {it}(.|,)"
landmark:
  - "(find|locate|go to|look for|look at|start at|first find|see) {a}(.|,| and|, then|. then|. now)"
  - "(there is|there's|you will see|the room has) {a}(.|,| and)"
facing:
  - "(facing|facing|facing|looking at|when facing|when looking at|while facing|if facing) {a}"
  - "(facing|facing|looking at|when facing) {a}"
  - "(if|when|as) (you are|you're|i am|we are) (facing|looking at|standing in front of|staring at) {a}"
  - "(if|when|as) you (face|look at|stand in front of|look toward) {a}"
  - "(face|look at|staring at|stand facing|standing in front of|standing facing|turn to|looking towards|facing towards) {a}"
  - "(standing|if you stand|when standing) in the (middle|center) of the room (and |)(facing|looking at) {a}"
  - "(facing|looking at|standing at|from|when standing at) the (front|foot|end) of {a}"
  - "(facing|looking at) the (wall|side) with {a}"
front on:
  - "(facing|looking at) the front of {a}"
  - "(facing|looking at|looking) {a} from (the front|the side you sit on( it|)|its front)"
standing:
  - "(with your back to|with my back to|facing away from|back to|looking away from|turn your back to) {a}"
  - "(if you are|if you were|when|while|imagine you are|) (sitting|seated|lying|laying) (on|in) {a}"
  - "(entering|coming in|walking in|as you enter|when you walk in|when you come in|if you enter|upon entering) (the room |)(through|from|by) {a}"
  - "(standing (at|in)|from|looking out from|looking into the room from) {a}"
entering: ["(as|when|if|after) you (enter|walk in|come in|walk into)( the room|)", "(upon |when |on |)entering( the room|)", "from the (entrance|doorway|entry)"]

# What people add that no box or colour can confirm.
idle adjective:
  - "(wooden|wood|metal|plastic|glass|leather|fabric|steel|wicker|cardboard|ceramic|cloth|padded|cushioned|upholstered)"
  - "(open|closed|empty|full|old|new|modern|plain|fancy|striped|patterned|shiny|dirty|clean|messy|cluttered|comfy|soft|framed|folded|curved|colorful|nice|heavy|regular|main|only|whole|correct|same|other|weird|broken|l shaped|two door|3 drawer|kitchen|bathroom|living room)"
idle phrase:
  - "with (the |a |some |lots of |no |two |)(stuff|things|items|writing|clutter|junk|pattern|stripes|design|logo|handle|handles|arms|armrests|wheels|legs|lid|label|cover|shade|cushions|drawers|knobs|sticker|marks|trim|panes|straps)( on it| on top| in it| on the side||)"
  - "(that|which) (looks|seems|appears) (old|new|used|expensive|comfortable|different|blurry|like (a|the) (gift|letter|triangle|hole))"
  - "(made of|made from|covered in) (wood|metal|plastic|glass|leather|fabric|dust)"
  - "(that is|which is) (turned (on|off|around|sideways)|half open|slightly open|shut|in use|partly hidden|hard to see|tilted|pulled out|neatly arranged|fully visible|at an angle)"
  - "in (the|this) (room|scene|area|space|house|building|apartment|picture)"
idle sentence:
  - "(it|this one) (is|looks) (made of (wood|metal|plastic|leather)|old|new|shiny|comfortable|open|closed|empty|a bit blurry|easy to spot|hard to see|soft|in good shape|different from the rest)"
  - "it has (four legs|a handle|arms|no arms|wheels|a pattern|drawers|a lid|a curved back|some writing on it|stuff on it|a smooth surface)"
  - "(thanks|thank you|please|good luck|you can't miss it|that's the one|pick that one|select it|choose this one|hope that helps|i think|sorry|be careful|for me|right now|if you can|it is the only one)"

paints:
  white: "(white|white|white|white|off white)"
  grey: "(grey|gray|grey|gray|silver|light grey|dark gray)"
  black: "black"
  brown: "(brown|brown|brown|dark brown|reddish brown)"
  beige: "(beige|tan|cream|light brown)"
  red: "(red|red|red|red|maroon|dark red|burgundy)"
  orange: "orange"
  yellow: "(yellow|yellow|yellow|gold)"
  green: "(green|green|green|green|dark green|light green|olive)"
  blue: "(blue|blue|blue|blue|navy|dark blue|light blue|teal)"
  purple: "(purple|purple|violet)"
  pink: "pink"

# Names for classes outside the catalogue.
spare nouns: >
  abacus abutment accordion adapter aerial aerosol airbed album alcove altar ammeter amplifier ampoule amulet anchor
  anemometer anorak antenna antler anvil applicator apron aquarium arbor armband armor arrow ashtray atlas auger
  autoclave avocado awl awning axe badge bagel baguette bait balcony bale ballast balloon bamboo bandage bandana
  bangle banister banjo banner barbell barometer barrel barricade barrier baseboard bassinet baster bat baton
  battery bayonet beacon bead beaker beam bean beanie bearing bell bellows belt beret bib bikini billboard
  binoculars bird birdcage birdhouse biscuit blade blazer blimp blouse blower blueprint boat bobbin bobsled boiler
  bollard bolster bolt bone bongo bonnet bonsai bookend boomerang booth boulder bow bracelet bracket brazier breaker
  brick bridle briefcase brochure broiler brooch buckle buffer bugle bulb bumper bundle bunting buoy burner bust
  butter button buzzer cabbage cable cactus caddy cage cake calculator caliper camcorder camera candy cane canister
  cannon canoe canopy canteen canvas cape capsule car carafe caravan carburetor card carousel carriage carrot
  cartridge cask casserole cassette caster cat catapult catheter cauldron celery cello centrifuge cereal chain
  chalice chalk chandler charger chariot chassis cheese cherry chessboard chime chimney chip chisel chocolate
  chopstick chute cigar circuit clamp clarinet clasp cleaver clip clipboard cloak clog club coal coaster cobweb
  cockpit coconut coffin cog coil coin colander collar comb compass compressor condenser conduit cone console
  controller conveyor cookie cooler cord cork corkscrew corn corset costume cotton coupon cradle crane crank crayon
  crowbar crown crucible crutch crystal cube cucumber cue cuff cupcake curler cutlery cylinder cymbal dagger dart
  dartboard decanter deck decoy defibrillator dial diaper diary dice diffuser dinghy dinosaur diorama diploma dipper
  disc disk dog doll dolly dolphin dome domino donut doorbell dowel dragon drain dress drill drone drum dryad duck
  duct dummy dustpan dynamo eagle earring easel egg elephant emblem encoder engine envelope eraser evaporator
  excavator extruder faucet feather feeder fence fender fern ferry fiddle filter firewood fish flag flashlight flask
  flipper float flour flute foam foil forceps forge fork forklift fossil fountain freezer freight frisbee fryer
  funnel furnace fuse gadget gallows garland garlic gasket gate gauge gavel gazebo gear gem generator giraffe girder
  glider glove glue goblet goggles gong gown granite grape grate grater griddle grill grinder gripper grommet gurney
  gutter gyroscope hacksaw halter hammer hammock hamster handcuff hanger hardhat harmonica harness harp harpoon
  hatch hatchet hay hedge helmet hinge hive hoe hoist holster honey hook hoop hopper horn horse horseshoe hose
  hourglass hub humidifier hurdle hydrant igloo incubator ingot inhaler ink insulator inverter iron ivy jack jam
  javelin jersey jewel jigsaw joist joystick juicer jukebox kayak kazoo kebab keg kennel kerchief keychain kiln kilt
  kimono kiosk kite knife knob lace ladle lance lantern lanyard laser lasso latch lathe lattice leaf leash ledger
  lemon lens lettuce lever lifebuoy lighter lion lipstick lizard lock locket log loom lotion lumber lunchbox lute
  lyre machete magnet mallet mandolin mango manhole manifold mannequin maraca marble mascot mask mast match medal
  megaphone melon meter metronome microphone microscope milk mill mitten mixer moat mobile model mold monkey moped
  mortar moss motor mower muffin muffler multimeter mushroom muzzle nail napkin necklace needle nest net noodle
  nozzle nut oar obelisk oboe ointment onion ore organ oscilloscope owl oyster pacifier paddle padlock pagoda
  paintbrush palette pamphlet pancake parachute parasol parcel parrot passport pasta peach peanut pear pebble pedal
  pedestal peg pellet pendant pendulum penguin pennant pepper perfume periscope pestle pickaxe pickle pie pigeon
  pill pin pineapple pipette piston pitchfork pizza plank planter plaque plaster platform pliers plotter plough plug
  plum plywood pod pole poncho pony popcorn postcard potato pouch pram press pretzel prism probe propeller
  protractor puck pulley pump pumpkin puppet purifier puzzle pylon pyramid quill quiver rabbit racket radar radish
  raft rafter rake ramp ratchet razor reactor receipt reel register regulator relay resistor ribbon rice rifle ring
  rivet robe rock rocket roller rope rotor rudder ruler sack saddle sail salad salt sandbag sander sandwich sash
  satellite sausage saw saxophone scaffold scalpel scanner scarecrow scarf scissors scoop scooter scraper screw
  screwdriver scroll scythe seesaw sensor server sextant shackle shaker shark shawl shears sheep shell shield
  shingle ship shirt shorts shovel shuttle sickle sieve siren skate skateboard skeleton skewer ski skillet skirt
  skull slab sled sleeve slide sling snake snorkel snowboard sock solder spade spanner spatula spear sphere spice
  spider spindle sponge spool spoon spring sprinkler sprocket squeegee stamp stencil stethoscope stick stilt stirrup
  stocking stone stopwatch strainer strap straw stretcher stroller stump stylus submarine sugar sundial surfboard
  swab sweater swing sword syringe syrup tambourine tandem tank tape tapestry tarp tassel telescope tent terminal
  terrarium thermometer thermos thimble thread throne ticket tiger tile timer tire toffee token tomato tongs torch
  torpedo totem tractor trailer trampoline transformer trap trellis tricycle tripod trombone trophy trough trowel
  truck trumpet tuba tulip tunic turbine turnstile turntable turtle tweezers twine typewriter ukulele unicycle
  uniform urn valve vane vat veil vest vial vine vinegar viola violin vise visor waffle wagon walker wallet wand
  wasp watch watermelon webcam wedge welder whale wheel wheelbarrow whip whisk whistle wig winch windmill wing wire
  wok wreath wrench xylophone yacht yarn yogurt yoke zebra zipper zither
