# The answer to one query.
uint8 FOUND=0
uint8 NOT_FOUND=1
uint8 NO_MAP=2           # no room has arrived
uint8 MAP_INCOMPLETE=3   # nothing matches so far, but rooms are on their way
uint8 BAD_QUERY=4
uint8 ERROR=5

std_msgs/Header header   # its frame is that of every pose
uint64 query_id          # rises with each query, from the topic or the service
string query
uint8 status
string message           # in words: what was found or went wrong, and why there is no goal

Target[] targets         # what matches, best first
Target[] candidates      # the few best objects whether they match or not, best first
RoomScore[] room_scores  # best first
uint32 rooms_searched
uint32 rooms_pending     # rooms whose first cloud is not in the map yet

bool has_goal
geometry_msgs/PoseStamped goal   # where to stand, facing goal_target
Target goal_target
bool goal_sent           # the goal was also published; never so for the service
bool ambiguous           # several targets scored about the same

float32 seconds          # from hearing the query to this answer
