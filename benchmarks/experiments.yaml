# Compact models for both papers' tables, each on the same budget. papers.py runs them.
# `base` names the entry that another one changes, and `from` the run that it starts from.

gnl3d_st:
  sentences: [sr3d_train.csv]
  scores: [single, sr3d]
  config:
    steps: 1500
    checkpoint_steps: 500
    points: null
    model: {listener: {multi_target: false, focus: false}, thresholds: {room: 0.14, name: 0}}
    data:
      rooms: 0
      validation_rooms: 0
      batches_per_step: 1
      group_sizes: {1: 25, 2: 40, 4: 25, 8: 10}
    own: {groups: single, spoken: 0.3, held_out: 0.05}
    curriculum: {share: 1}
vista_st: {base: gnl3d_st, config: {model: {listener: {group: none}}}}
gsa_st: {base: gnl3d_st, scores: [single], config: {model: {listener: {group: attention}}}}

gnl3d_mt:
  base: gnl3d_st
  scores: [multi]
  config: {model: {listener: {multi_target: true}}, own: {groups: multi}}
vista_mt: {base: gnl3d_mt, config: {model: {listener: {group: none}}}}
gsa_mt: {base: gnl3d_mt, config: {model: {listener: {group: attention}}}}

gnl3d_st_seed1: {base: gnl3d_st, scores: [single], config: {seed: 1}}
gnl3d_st_seed2: {base: gnl3d_st, scores: [single], config: {seed: 2}}
vista_st_seed1: {base: vista_st, scores: [single], config: {seed: 1}}
vista_st_seed2: {base: vista_st, scores: [single], config: {seed: 2}}

no_sca: {base: gnl3d_st, scores: [single], config: {model: {listener: {branches: contextual}}}}
no_cca: {base: gnl3d_st, scores: [single], config: {model: {listener: {branches: semantic}}}}
no_cawg: {base: gnl3d_st, scores: [single], config: {model: {listener: {dynamic_weights: false}}}}
no_lsap: {base: gnl3d_st, scores: [single], config: {model: {listener: {attentive_pooling: false}}}}
no_ssca: {base: gnl3d_st, scores: [single], config: {model: {listener: {scene_adaptation: false}}}}

no_curriculum: {base: gnl3d_st, config: {curriculum: {pacing: none}}}
both_branches: {base: gnl3d_st, config: {curriculum: {branches: both}}}
logarithmic: {base: gnl3d_st, config: {curriculum: {pacing: logarithmic}}}
exponential: {base: gnl3d_st, config: {curriculum: {pacing: exponential}}}

# With `weights`, nothing trains: that run's model is scored with these changes to its listener.
consensus_1: {weights: gnl3d_st, scores: [single], listener: {consensus_rooms: 1}}
consensus_2: {weights: gnl3d_st, scores: [single], listener: {consensus_rooms: 2}}
consensus_4: {weights: gnl3d_st, scores: [single], listener: {consensus_rooms: 4}}

gnl3d_sr3d:
  base: gnl3d_st
  scores: [sr3d]
  config: {data: {group_sizes: {1: 1}}, own: {groups: null}}
pretraining: {base: gnl3d_st, scores: [], config: {own: {negatives: none}}}
pretrained_sr3d: {base: gnl3d_sr3d, from: pretraining}

asphaltnet:
  sentences: [nr3d_train.csv, nr3d_train_inferred.csv]
  scores: [nr3d]
  config:
    steps: 1500
    checkpoint_steps: 500
    points: null
    model: {listener: {name: asphaltnet}}
    data:
      rooms: 0
      validation_rooms: 0
      batches_per_step: 1
      group_sizes: {1: 1}
      augment: {rotations: 360, shift: 0.3, mask_noun: 0.2, synonyms: 0.3}
    own: {spoken: 0.3, held_out: 0.05, other_share: 0.2}
    losses: {selection: 1, offset: 1, span: 1, room: 0, roles: 0, senses: 0, match: 0}
asphalt_tba: {base: asphaltnet, config: {losses: {span: 0}}}
asphalt_offset: {base: asphalt_tba, config: {model: {listener: {bidirectional: false}}}}
asphalt_base: {base: asphalt_offset, config: {losses: {offset: 0}}}
asphalt_vote: {weights: asphaltnet, scores: [nr3d], listener: {views: 9}}
asphalt_class: {base: asphalt_tba, config: {losses: {sentence_class: 1}}}
asphalt_bottom_up: {base: asphaltnet, config: {model: {listener: {top_down: false}}}}
asphalt_offset_tenth: {base: asphaltnet, config: {losses: {offset: 0.1}}}
asphalt_offset_tenfold: {base: asphaltnet, config: {losses: {offset: 10}}}
asphalt_span_tenth: {base: asphaltnet, config: {losses: {span: 0.1}}}
asphalt_span_tenfold: {base: asphaltnet, config: {losses: {span: 10}}}
asphalt_bert:
  base: asphaltnet
  config: {model: {text: {name: google-bert/bert-base-uncased, layers: 12}}}
asphalt_roberta:
  base: asphaltnet
  config: {model: {text: {name: FacebookAI/roberta-base, layers: 12}}}
asphalt_mpnet:
  base: asphaltnet
  config: {model: {text: {name: sentence-transformers/all-mpnet-base-v2, layers: 12}}}
asphalt_sr3d: {base: asphaltnet, sentences: [sr3d_train.csv], scores: [sr3d, nr3d]}
asphalt_base_sr3d: {base: asphalt_base, sentences: [sr3d_train.csv], scores: [sr3d, nr3d]}

# The point backbones, which rooms of boxes never run: generated scans, scored on the real ones.
pointnet_scans:
  scores: [scans]
  config:
    steps: 1500
    checkpoint_steps: 500
    points: {rooms: 1000, steps: 1500, namer: false}
    model: {listener: {name: asphaltnet}}
    data: {rooms: 1500, scanned: 1, validation_rooms: 100, batches_per_step: 1, group_sizes: {1: 1}}
    losses: {selection: 1, offset: 1, span: 1, room: 0}
unet_scans: {base: pointnet_scans, config: {model: {points: {name: unet}}}}

# The shipped model, adapted to ReferIt3D's training files.
finetuned:
  sentences: [sr3d_train.csv, nr3d_train.csv, nr3d_train_inferred.csv]
  scores: [sr3d, nr3d]
  config:
    extends: finetune
    steps: 1200
    checkpoint_steps: 400
    data: {validation_rooms: 0}
    own: {held_out: 0.05, other_share: 0.3}
# The same, for a segmenter whose labels are often wrong.
corrected:
  base: finetuned
  from: finetuned
  config: {steps: 50, optimizer: {learning_rate: 0.00005}, own: {corrector: true}}
