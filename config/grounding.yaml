# The parameters of both nodes, at their defaults. Copy this file and pass it as params_file:=.
# ROS cannot read an empty list, so lists are shown as commented examples.
/**:
  ros__parameters:
    # Frames
    map_frame: map
    base_frame: base_link
    transform_timeout: 1.0    # seconds that a cloud waits for its transform

    # The model. The launch arguments model:= and device:= override these.
    model: ""                 # a model folder; empty is the shipped model
    device: auto              # auto, cpu, cuda or cuda:N
    exact: false              # plain fp32 with no shortcuts
    threads: 1                # for a query over many rooms, and as many for encoding rooms
    # room_threshold: 0.5     # unset, both are the model's own
    # object_threshold: 0.5
    # room_aliases: ["lab=room_101"]

    # Reading clouds. An empty field name finds the usual spellings.
    instance_field: ""
    label_field: ""
    color_field: ""
    # class_names: [wall, floor, chair]    # names of class ids 0, 1 and 2
    label_file: ""            # or a file of those names
    # ignore_instances: [0]   # ids that mark points of no object
    cluster_distance: 0.0     # above 0, split a cloud without instances at gaps of so many metres
    room_polygons: ""         # a YAML file of outlines that split a building into rooms

    # Saving. The node starts from the map in save_folder, if there is one.
    save_folder: ""
    save_period: 0.0          # seconds between saves; 0 saves only when the service is called

    # Goals, in metres. Only the launch argument navigate:=true sends them to Nav2.
    standoff: 0.7             # from the robot's centre to the target's box
    standoff_slack: 0.5       # how much nearer or farther it may stand
    robot_radius: 0.25
    robot_height: 1.5
    floor_tolerance: 1.0      # a room farther above or below the robot is on another floor
    score_margin: 0.1         # targets within this of the best score are equally good
    refuse_ambiguous: false   # true gives no goal when several are; false takes the nearest
