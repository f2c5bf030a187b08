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
  abacus accordion aerial altar amplifier anchor anvil apron aquarium awning axe badge bagel balloon banjo banner
  barbell barrel barrier bassinet bat battery beacon beaker bell belt bib billboard birdcage biscuit blade blazer
  bobbin boiler bollard bonsai bookend bracket briefcase brick brochure buoy burner cable cactus cage cake
  calculator camera canister cannon canoe canopy canvas capsule carafe cask casserole cat cauldron cello
  centrifuge chain charger chessboard chimney chisel clamp clarinet clipboard coaster colander comb compass
  compressor cone console controller conveyor cooler cord corkscrew costume cradle crane crayon crutch cube
  cylinder dartboard decanter defibrillator diary diploma disc dog doll dolly dome dress drill drone drum dummy
  dustpan easel engine envelope eraser fence flag flashlight flask flute forklift fork fountain freezer fryer funnel
  furnace gate gauge generator glove goblet goggles gong grater grill grinder gurney hammer hammock hanger harp
  hatch helmet hoist hook hose humidifier incubator inverter iron jack jersey joystick juicer kayak keg kennel
  kiln kiosk kite knife ladle lantern lathe lemon lever lighter loom lunchbox magnet mallet mannequin mask
  medal megaphone meter microphone microscope mixer mobile model motor napkin net nozzle oar organ oscilloscope
  paddle padlock palette parcel pedal pedestal pendant pizza plank planter platform pliers plotter plug pouch press
  pulley pump pumpkin puppet purifier puzzle racket rake ramp razor reel register ribbon robe rocket rope ruler
  sack saddle sandwich saw saxophone scanner scarf scissors scooter screwdriver sensor server shirt shovel sieve
  skateboard ski sled slide snowboard sock spatula sponge spool spoon sprinkler stretcher stroller surfboard
  sweater swing sword syringe tank tape tarp telescope tent terminal thermos tire tongs torch totem tractor
  trampoline transformer tripod trombone trophy trough trumpet turbine turnstile turntable typewriter ukulele
  urn valve vest violin wagon walker wallet watch webcam wheel wheelbarrow whisk wig winch wok wreath wrench
