string room
int64 instance_id            # the id that the room's publisher gave
string label
float32 score                # from 0 to 1
geometry_msgs/Pose pose      # the centre of the box, turned about z
geometry_msgs/Vector3 size   # along the box's own axes
