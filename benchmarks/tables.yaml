# The papers' tables, in percent. A row is: method, the paper's figures, our experiment.
# A column is a heading and a path into `metrics`, with the track left out after its first step.

- title: "GNL3D, table 1: mAcc on G-Sr3D-ST"
  columns:
    Single: [single, subsets, negatives none/single, accuracy]
    Multiple: [single, subsets, negatives none/multiple, accuracy]
    All: [single, subsets, negatives none/all, accuracy]
    Single, negatives: [single, subsets, negatives absent/single, accuracy]
    Multiple, negatives: [single, subsets, negatives absent/multiple, accuracy]
    All, negatives: [single, subsets, negatives absent/all, accuracy]
    All, hard negatives: [single, subsets, negatives hard/all, accuracy]
  rows:
    - [3DVG-Transformer, [48.2, 53.3, 51.1, 51.0, 55.2, 53.4]]
    - [TransRefer3D, [52.9, 60.0, 56.9, 55.4, 61.0, 58.5]]
    - [MVT, [58.4, 67.9, 63.9, 62.9, 68.7, 66.2]]
    - [3D-VisTA, [65.7, 72.6, 69.7, 67.9, 73.8, 71.0], vista_st]
    - [3D-VisTA + GSA, [65.6, 70.5, 68.4, 68.4, 72.9, 70.9], gsa_st]
    - [GNL3D, [69.9, 78.2, 74.6, 72.8, 79.1, 76.4], gnl3d_st]
    - [3D-VisTA (seed 1), [], vista_st_seed1]
    - [3D-VisTA (seed 2), [], vista_st_seed2]
    - [GNL3D (seed 1), [], gnl3d_st_seed1]
    - [GNL3D (seed 2), [], gnl3d_st_seed2]

- title: "GNL3D, table 1: mF1 on G-Sr3D-MT"
  columns:
    Single: [multi, subsets, negatives none/single, accuracy]
    Multiple: [multi, subsets, negatives none/multiple, accuracy]
    All: [multi, subsets, negatives none/all, accuracy]
    Single, negatives: [multi, subsets, negatives absent/single, accuracy]
    Multiple, negatives: [multi, subsets, negatives absent/multiple, accuracy]
    All, negatives: [multi, subsets, negatives absent/all, accuracy]
    All, hard negatives: [multi, subsets, negatives hard/all, accuracy]
  rows:
    - [3DVG-Transformer, [48.8, 49.0, 48.9, 44.3, 47.5, 46.3]]
    - [TransRefer3D, [55.4, 53.7, 54.3, 52.7, 50.6, 51.4]]
    - [MVT, [60.8, 60.3, 60.5, 57.1, 55.6, 56.1]]
    - [3D-VisTA, [63.9, 65.6, 64.9, 59.7, 59.4, 59.5], vista_mt]
    - [3D-VisTA + GSA, [63.4, 64.1, 63.8, 58.5, 58.0, 58.2], gsa_mt]
    - [GNL3D, [68.8, 69.5, 69.1, 63.1, 63.6, 63.4], gnl3d_mt]

- title: "GNL3D, table 3: Sr3D"
  columns:
    Easy: [sr3d, subsets, easy, accuracy]
    Hard: [sr3d, subsets, hard, accuracy]
    View-dependent: [sr3d, subsets, view_dependent, accuracy]
    View-independent: [sr3d, subsets, view_independent, accuracy]
    All: [sr3d, accuracy]
  rows:
    - [ViL3DRel, [74.9, 67.9, 63.8, 73.2, 72.8]]
    - [3D-VisTA, [72.1, 63.6, 57.9, 70.1, 69.6], vista_st]
    - [GNL3D on Sr3D, [72.8, 64.0, 58.0, 70.6, 70.1], gnl3d_sr3d]
    - [GNL3D after group pre-training, [75.4, 68.0, 58.2, 73.8, 73.2], pretrained_sr3d]
    - [AsphaltNet, [71.9, 64.5, 67.2, 70.0, 69.7], asphalt_sr3d]

- title: "GNL3D, table 4 and figure 5: ablations, on G-Sr3D-ST without negatives"
  columns:
    Single: [single, subsets, negatives none/single, accuracy]
    Multiple: [single, subsets, negatives none/multiple, accuracy]
    All: [single, subsets, negatives none/all, accuracy]
  rows:
    - [(a) No consensus, [65.7, 72.6, 69.7], vista_st]
    - [(b) No SCA, [68.8, 77.0, 73.5], no_sca]
    - [(c) No CCA, [68.1, 76.4, 72.8], no_cca]
    - [(d) No CAWG, [67.7, 75.6, 72.2], no_cawg]
    - [(e) No LSAP, [69.3, 77.4, 73.9], no_lsap]
    - [(f) No SSCA, [69.1, 77.3, 73.8], no_ssca]
    - [(g) Whole, [69.9, 78.2, 74.6], gnl3d_st]
    - [Consensus of 1 room, [], consensus_1]
    - [Consensus of 2 rooms, [], consensus_2]
    - [Consensus of 4 rooms, [], consensus_4]

- title: "GNL3D, table 5: the curriculum, on G-Sr3D-ST with negatives"
  columns:
    Single: [single, subsets, negatives absent/single, accuracy]
    Multiple: [single, subsets, negatives absent/multiple, accuracy]
    All: [single, subsets, negatives absent/all, accuracy]
  rows:
    - [(a) None, [69.8, 75.8, 73.2], no_curriculum]
    - [(b) Both branches, [71.1, 77.2, 74.6], both_branches]
    - [(c) Logarithmic, [71.7, 78.0, 75.3], logarithmic]
    - [(d) Exponential, [72.4, 78.6, 75.9], exponential]
    - [(e) Linear, [72.8, 79.1, 76.4], gnl3d_st]

- title: "AsphaltNet, tables 1, 2, 4 to 7, 9 and 10: Nr3D"
  columns:
    All: [nr3d, accuracy]
    Easy: [nr3d, subsets, easy, accuracy]
    Hard: [nr3d, subsets, hard, accuracy]
    View-dependent: [nr3d, subsets, view_dependent, accuracy]
    View-independent: [nr3d, subsets, view_independent, accuracy]
  rows:
    - [MVT, [55.1, 61.3, 49.1, 54.3, 55.4]]
    - [3D-VisTA from scratch, [57.5, 65.9, 49.4, 53.7, 59.4]]
    - [Baseline, [45.5, 52.0, 38.7, 38.9, 48.3], asphalt_base]
    - [+ offset loss, [51.1, 57.9, 45.6, 50.4, 51.5], asphalt_offset]
    - [+ bidirectional fusion, [55.2, 60.2, 50.5, 54.6, 55.4], asphalt_tba]
    - [+ span loss (AsphaltNet), [58.9, 64.3, 53.9, 57.4, 59.8], asphaltnet]
    - [+ vote of 9 views, [59.3, 64.9, 54.2, 57.8, 59.9], asphalt_vote]
    - [Class loss for span loss, [56.3, 62.6, 50.6, 55.5, 56.9], asphalt_class]
    - [Bottom-up masks, [56.3], asphalt_bottom_up]
    - [Offset weight 0.1, [55.7, 61.1, 49.8, 53.8, 56.8], asphalt_offset_tenth]
    - [Offset weight 10, [49.8, 55.3, 45.1, 49.0, 50.8], asphalt_offset_tenfold]
    - [Span weight 0.1, [55.8, 61.1, 50.9, 54.6, 56.4], asphalt_span_tenth]
    - [Span weight 10, [56.8, 61.4, 52.4, 55.7, 57.4], asphalt_span_tenfold]
    - [BERT, [58.9], asphalt_bert]
    - [RoBERTa, [58.8], asphalt_roberta]
    - [MPNet, [56.1], asphalt_mpnet]
    - [Baseline trained on Sr3D, [34.9], asphalt_base_sr3d]
    - [AsphaltNet trained on Sr3D, [38.5], asphalt_sr3d]

- title: "AsphaltNet, table 3: metres from the answer to the target, on Nr3D"
  metres: true
  columns:
    All: [nr3d, distance, overall]
    Failures: [nr3d, distance, failures]
  rows:
    - [Baseline, [1.33, 2.54], asphalt_base]
    - [+ offset loss, [0.93, 2.02], asphalt_offset]

- title: "The point backbones: Sr3D on the 23 real scans, trained on generated scans"
  columns:
    All: [scans, accuracy]
  rows:
    - [AsphaltNet on PointNet++, [], pointnet_scans]
    - [AsphaltNet on the UNet, [], unet_scans]
