# The whole content of one room. It adds the room, or replaces the room of that name.
string name                     # any text
sensor_msgs/PointCloud2 cloud   # x y z, instance, optional rgb and label; its header dates the room
int64[] instance_ids            # optional: instance_ids[i] is called labels[i]
string[] labels
bool from_disk                  # such a room never replaces one that was seen live
