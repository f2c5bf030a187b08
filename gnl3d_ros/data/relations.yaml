# Ways to word each relation. Written by a language model.
#
# weight  how often the relation is drawn
# adj     goes before the noun           is    follows "is"
# has     follows "with" or "has"        does  follows "that" or "it"
# said    a sentence about "it"          nth   replaces `is` when the number is over one
#
# (a|b) is a choice. {a} and {b} are anchors, {n} a count, {nth} its ordinal, {paint} a colour.

closest:
  weight: 13
  is: ["(closest|nearest) to {a}", "closest to {a}", "(closer|closer|nearer|nearer|closes|closet) to {a}", "(near|close to|nearest|closest) {a}", "(near|close to) {a}",
       "the (closest|nearest|closer) (one |)(to|from) {a}", "(by|toward|towards|over by|nearby|most near|very close to|near to) {a}",
       "(on the side|at the end|in the area|in the part of the room) (with|near|by|closest to) {a}", "(not far|least far|not too far) from {a}", "(near|by|close to) {a}"]
  said: ["{a} is (near|close to|closest to|nearest to) it", "{a} is (nearby|close by)"]
  nth: ["(the |){nth} (closest|nearest) to {a}", "(the |){nth} (one |)(away |)from {a}"]
farthest:
  weight: 7
  is: ["(farthest|furthest) (away |)from {a}", "(farthest|furthest) from {a}", "(far|far away) from {a}", "(far|far away) from {a}", "(farther|further|farther|further|furtherest) (away |)from {a}",
       "the (farthest|furthest|most distant) (one |)(away |)(from|to) {a}", "(away|distant|well away|a long way) from {a}", "(on the far side|at the far end|at the other end|at the opposite end) (of the room |)from {a}"]
  nth: ["(the |){nth} (farthest|furthest) from {a}"]
closest few:
  weight: 1.2
  is: ["(closest|nearest) to {a}", "nearest {a}"]
next to:
  weight: 8
  is: ["(right |directly |just |immediately ||||)next to {a}", "next to {a}", "(right |directly |||)beside {a}", "(adjacent to|alongside|right by|at the side of|to the side of|neighbouring) {a}"]
  has: ["{a} (next to|beside|by|near|right next to) it"]
  does: ["(sits|stands|rests) (next to|beside) {a}"]
  said: ["(there is|there's) {a} (next to|beside) it", "{a} is (right |)(next to|beside) it", "(next to|beside) it (is|there is) {a}"]
touching:
  weight: 2.5
  is: ["(at|at|against|touching|up against|attached to|leaning (on|against)) {a}", "(pushed|tucked|pulled) (in to|into|in at|up to|under) {a}", "(around|at the edge of|connected to|part of) {a}"]
  has: ["{a}", "{a} (at|against|touching|by) it"]
  does: ["(touches|belongs to|goes with) {a}"]
end of:
  weight: 0.9
  is: ["(at|on) the (end|end|very end|far end|head|short side|edge) of {a}"]
middle of:
  weight: 0.5
  is: ["(in|at|near) the (middle|center) of {a}", "centered on {a}"]
surrounded:
  weight: 0.7
  is: ["surrounded by {n} {a}"]
  has: ["(only |just ||){n} {a}( (around|at|next to|surrounding) it|)"]
  said: ["there are {n} {a} (around|at|by) it"]
"on":
  weight: 6
  is: ["on {a}", "on {a}", "on top of {a}", "(lying|laying|resting|sitting|standing|placed|set|left) (on|on top of) {a}", "(atop|upon|supported by|in|inside|on the top of|up on) {a}"]
  does: ["(sits|lies|rests|stands) on (top of |){a}"]
  said: ["{a} (holds|supports|is holding) it"]
supporting:
  weight: 5
  is: ["(supporting|holding|holding up|carrying) {a}"]
  has: ["{a} on (it|top|top of it|its top)", "{a} (on it|on top|on top of it|on its top|on them)", "{a} (sitting|lying|resting|placed|standing) on (it|top|top of it)", "{a}", "{a} (in|inside) it"]
  does: ["(holds|supports|contains|carries) {a}", "{a} (is|sits|rests) on"]
  said: ["(there is|there's) {a} on (it|top|top of it)", "{a} (is|sits|is sitting) on (it|top of it)", "on (it|top of it|top) (is|there is) {a}"]
above:
  weight: 4.5
  is: ["(above|over) {a}", "(above|over) {a}", "(directly|right|just|hanging|hung|mounted|up|on the wall|high) (above|over) {a}"]
  has: ["{a} (under|below|beneath|underneath) it"]
  does: ["hangs (above|over) {a}"]
  said: ["(there is|there's) {a} (under|below|beneath) it", "{a} is (under|below|underneath) it", "(under|below) it (is|there is) {a}"]
below:
  weight: 4.5
  is: ["(under|below|beneath|underneath) {a}", "(under|below|beneath|underneath) {a}", "(directly|right|just|tucked|sitting|on the floor|down|hidden|partly) (under|below|beneath|underneath) {a}"]
  has: ["{a} (hanging |mounted ||)(above|over) it"]
  does: ["(sits|stands|lies) (under|below|beneath) {a}"]
  said: ["(there is|there's) {a} (above|over) it", "{a} (is|hangs) (above|over) it", "(above|over) it (is|there is) {a}"]
between:
  weight: 6.5
  is: ["(between|between|in between|inbetween) {a} and {b}", "in the (middle|center|centre) of {a} and {b}", "(sandwiched|wedged|halfway|right) between {a} and {b}"]
  has: ["{a} on one side and {b} on the other"]
  does: ["(sits|stands) between {a} and {b}", "separates {a} (and|from) {b}"]
between two:
  weight: 0.9
  is: ["(between|in between|in the middle of) (two|the two|2|the|two other|the other) {a}", "flanked by (two |){a}"]
  has: ["{a} on (both sides|either side|each side)( of it|)"]
front:
  weight: 4.5
  is: ["in front of {a}", "in front of {a}", "(directly|right|just) in front of {a}", "(facing|before|at the front of|at the foot of|infront of|ahead of) {a}"]
  has: ["{a} behind it", "its back to {a}"]
  does: ["faces {a}", "(sits|stands) in front of {a}"]
  said: ["{a} is behind it", "behind it (is|there is) {a}"]
back:
  weight: 1.2
  is: ["(directly |right |just |||)behind {a}", "(on|at|in) the back of {a}", "(in back of|to the rear of) {a}"]
  does: ["(sits|stands|hides) behind {a}"]
left:
  weight: 3.2
  is: ["(to|on) the left of {a}", "(on|to|at) the left (side|hand side) of {a}", "(directly |just |immediately ||)(to the |)left of {a}"]
  has: ["{a} (to|on) (its right|the right of it)"]
  said: ["{a} is (to|on) (its right|the right of it)", "to (its right|the right of it) (is|there is) {a}", "there is {a} (to|on) (its right|the right of it)"]
right:
  weight: 3.2
  is: ["(to|on) the right of {a}", "(on|to|at) the right (side|hand side) of {a}", "(directly |just |immediately ||)to the right of {a}", "right of {a}"]
  has: ["{a} (to|on) (its left|the left of it)"]
  said: ["{a} is (to|on) (its left|the left of it)", "to (its left|the left of it) (is|there is) {a}", "there is {a} (to|on) (its left|the left of it)"]
same wall:
  weight: 0.9
  is: ["(on|against|along) the (same wall as|wall with|same side as|same side of the room as) {a}", "(in line|in a row) with {a}"]
  does: ["shares a wall with {a}"]
opposite:
  weight: 1.5
  is: ["(directly |straight ||)across from {a}", "(directly ||)opposite (of |to |from |||){a}", "(across the room from|on the wall opposite|on the opposite wall from|on the opposite side of the room from) {a}"]
  said: ["{a} is (across from|opposite) it"]
colour:
  weight: 7
  adj: ["{paint}", "{paint}", "{paint}", "(all |mostly |solid |bright |plain |){paint}( colored| coloured||)"]
  is: ["{paint}", "{paint} in (color|colour)", "(colored|painted|mostly) {paint}"]
  has: ["(a|the) {paint} (top|cover|finish|color|surface)"]
corner:
  weight: 2.8
  adj: ["corner"]
  is: ["in (the|the|a) corner", "(in|at) (the|a) (far |back |very |||)corner of the room", "(tucked|pushed|wedged|over|right|alone) in the corner"]
against wall:
  weight: 1.1
  is: ["(up |pushed |flush |||)against (the|a) wall", "(along|touching|next to|by|at|beside) (the|a) wall", "(leaning|backed up) against the wall"]
  has: ["its back to the wall"]
on floor:
  weight: 1.2
  is: ["(sitting |lying |standing |down |||)on the (floor|floor|ground)"]
  does: ["(sits|stands|lies) on the (floor|ground)"]
hung:
  weight: 0.8
  adj: ["(wall mounted|hanging|mounted)"]
  is: ["(hanging|hung|mounted|up|) on (the|a) wall", "(attached|fixed) to the wall", "off the (floor|ground)"]
  does: ["hangs on the wall"]
upper:
  weight: 1.6
  adj: ["(upper|top|higher|high|overhead|upper|top)"]
  is: ["(on top|at the top|up high|higher|higher up|up top|on the top|in the top row|on the upper level)", "(above|over|on top of|higher than) (the other|another|the others|the other one)", "(closer to|near|by) the ceiling"]
lower:
  weight: 1.6
  adj: ["(lower|bottom|lower|bottom)"]
  is: ["(on the bottom|at the bottom|down low|lower|lower down|in the bottom row|underneath)", "(below|under|beneath|lower than) (the other|another|the others|the other one)", "(closer to|near) the (floor|ground)"]
large:
  weight: 1.8
  adj: ["(large|big|larger|bigger|large|larger|big|huge|very large|double|giant)"]
  is: ["(large|big|larger|bigger)( in size||)", "the (larger|bigger) (one|of the two)", "(larger|bigger) than the (other|others|other one|rest)"]
small:
  weight: 2.2
  adj: ["(small|smaller|little|small|smaller|tiny|mini|very small|compact)"]
  is: ["(small|smaller|tiny)( in size||)", "the smaller (one|of the two)", "smaller than the (other|others|other one|rest)"]
tall:
  weight: 0.9
  adj: ["(tall|taller|tall|full height|vertical|upright)"]
  is: ["(tall|taller)", "the taller (one|of the two)", "taller than the (other|others)"]
short:
  weight: 0.7
  adj: ["(short|shorter|low|short|squat|flat|horizontal)"]
  is: ["(short|shorter)", "the shorter (one|of the two)", "(shorter than|not as tall as) the (other|others)"]
long:
  weight: 0.9
  adj: ["(long|longer|wide|wider|long|broad)"]
  is: ["(long|longer|wide|wider)", "the (longer|wider) (one|of the two)"]
narrow:
  weight: 0.35
  adj: ["(narrow|narrower|skinny|thin|slim|thinner)"]
  is: ["(narrow|narrower|thin|skinny)"]
square:
  weight: 0.7
  adj: ["(square|round|round|circular|square shaped)"]
  is: ["(square|round|circular)( in shape||)", "(a circle|a square)"]
oblong:
  weight: 0.45
  adj: ["(rectangular|rectangle|oblong|oval|rectangular)"]
  is: ["(rectangular|oval|oblong)( in shape||)", "a rectangle"]
dark:
  weight: 0.6
  adj: ["(dark|darker|darkest|dark colored)"]
  is: ["(dark|darker)( in color||)", "the (darker|darkest) one"]
light:
  weight: 0.5
  adj: ["(lighter|lightest|light colored|pale|brighter|brightest|lighter colored)"]
  is: ["(lighter|brighter|pale)( in color||)", "the (lighter|lightest) one"]
fore:
  weight: 0.5
  adj: ["(front|frontmost|outer|forward)"]
  is: ["in (the |)front", "in front of (the other|another|the others)", "(closest|nearest|closer) to (you|me|us)"]
rear:
  weight: 0.5
  adj: ["(back|rear|inner|backmost)"]
  is: ["(in|at) the (back|rear)", "in back", "behind (the other|another|the others)", "(farthest|furthest) (back|from you|from me)"]
end:
  weight: 0.4
  adj: ["(last|outermost)"]
  is: ["(at|on) the (very |far ||)end( of the row||)", "at the head of the table"]
largest:
  weight: 0.7
  adj: ["(largest|biggest)"]
  is: ["the (largest|biggest)( one| of all| of them| in the room|)"]
smallest:
  weight: 0.7
  adj: ["(smallest|smallest|tiniest|littlest)"]
  is: ["the smallest( one| of all| of them| in the room|)"]
tallest:
  weight: 0.4
  adj: ["tallest"]
  is: ["the tallest( one| of all|)"]
shortest:
  weight: 0.3
  adj: ["shortest"]
  is: ["the shortest( one| of all|)"]
longest:
  weight: 0.3
  adj: ["(longest|widest)"]
  is: ["the (longest|widest)( one|)"]
highest:
  weight: 0.8
  adj: ["(highest|topmost|uppermost|top most|very top)"]
  is: ["(the |)highest( up| one| off the ground| on the wall|)", "(closest|nearest) to the ceiling", "(farthest|furthest) from the (floor|ground)", "(at the very top|on the top shelf)"]
lowest:
  weight: 0.7
  adj: ["(lowest|bottommost|bottom most|very bottom)"]
  is: ["(the |)lowest( down| one| to the ground|)", "(closest|nearest) to the (floor|ground)", "(at the very bottom|on the (bottom|lowest) shelf)"]
alone:
  weight: 1.2
  adj: ["(lone|single|solitary|isolated|lonely|separate)"]
  is: ["(all |sitting |off ||)by itself", "(all |standing |sitting ||)alone", "on its own", "(away|apart|separated|farthest|furthest) from the (others|rest|other {nouns}|group)", "not (next to|near|with) (another|any other|the other) {noun}"]
central:
  weight: 1.3
  adj: ["central"]
  is: ["(in|near|at|toward) the (middle|center|centre) of the (room|room|room|floor)", "(closest|closer|nearest) to the (middle|center|centre)( of the room|)", "out in the open"]
nearest corner:
  weight: 0.6
  is: ["(closest|closer|nearest|close|next) to the corner( of the room|)", "(near|by|nearest) the corner"]
nearest wall:
  weight: 0.6
  is: ["(closest|closer|nearest|close) to (the|a) wall", "(near|nearest) the wall"]
farthest wall:
  weight: 0.3
  is: ["(farthest|furthest|further|farther|away) from (the|a|any) wall"]
middle:
  weight: 2.3
  adj: ["(middle|middle|center|centre)"]
  is: ["in the (very ||)(middle|middle|center|centre)", "in the (middle|center) of the (row|three|group|others|other {nouns})", "(between|in between) the (other two|others|other 2)"]
leftmost:
  weight: 6.5
  adj: ["(left|left|leftmost|left most|left-most|far left|left hand|left side)"]
  is: ["(on|on|on|to|at) the left", "on the left", "(on|to) (your|my) left", "on the (far |very |)left( side| hand side| end|)", "(farthest|furthest|most|all the way|further|more) (to the |on the |)left",
       "the (left|leftmost|left most|far left) one", "(the |)first (one |)(on|from) the left", "(to the |)left of the (other|others|other one|other {noun})"]
  nth: ["(the |){nth} (one |)(in |)from (the|the|your) left", "(the |){nth} (one |)(on|to) the left"]
rightmost:
  weight: 6.5
  adj: ["(right|right|rightmost|right most|right-most|far right|right hand|right side)"]
  is: ["(on|on|on|to|at) the right", "on the right", "(on|to) (your|my) right", "on the (far |very |)right( side| hand side| end|)", "(farthest|furthest|most|all the way|further|more) (to the |on the |)right",
       "the (right|rightmost|right most|far right) one", "(the |)first (one |)(on|from) the right", "(to the |)right of the (other|others|other one|other {noun})"]
  nth: ["(the |){nth} (one |)(in |)from (the|the|your) right", "(the |){nth} (one |)(on|to) the right"]
own left:
  weight: 0.7
  is: ["(on|to) (your|the|my) (far |||)left( side| hand side||)"]
own right:
  weight: 0.7
  is: ["(on|to) (your|the|my) (far |||)right( side| hand side||)"]
