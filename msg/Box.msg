# An object that is known by its box alone.
int64 instance_id
string label
float64[3] center        # metres
float64[3] size          # along the box's own axes
float64 yaw              # radians about z
bool has_color
float64[3] color         # red, green and blue, from 0 to 255
