# The synthetic projectors. Later entries override earlier ones. Sizes that steer the preprocessing are those of published
# models. The others are small and differ: 192 channels in 3 heads, 320 in a feed-forward block, 224 inside the
# projection and 160 in the language model.
version: 1

models:
  # Encoders of pictures
  - projector: [mlp, ldp, ldpv2, resampler, adapter, qwen2vl_merger, qwen2.5vl_merger, qwen2.5o, qwen3vl_merger,
      step3vl, gemma3, gemma3nv, gemma4v, gemma4uv, phi4, idefics3, pixtral, internvl, llama4, lfm2, kimivl, paddleocr,
      lightonocr, cogvlm, janus_pro, dots_ocr, deepseekocr, deepseekocr2, glm4v, youtuvl, yasa2, kimik25, nemotron_v2_vl,
      exaone4_5, hunyuanvl, minicpmv4_6, mimovl, minimax_m3, granite4_vision, muse-glimmer]
    keys:
      has_vision_encoder: true
      vision.embedding_length: 192
      vision.feed_forward_length: 320
      vision.block_count: 2
      vision.projection_dim: 160
      vision.attention.head_count: 3
      vision.attention.layer_norm_epsilon: 1e-6
      vision.image_size: 336
      vision.patch_size: 14
      "vision.image_{mean,std}": [0.5, 0.5, 0.5]
    tensors:
      v.patch_embd.weight: 14x14x3x192
      v.patch_embd.bias: 192
      "v.blk.{0,1}.attn_{q,k,v,out}.weight": 192x192
      "v.blk.{0,1}.{attn_q,attn_k,attn_v,attn_out,ffn_down}.bias": 192
      "v.blk.{0,1}.ln{1,2}.{weight,bias}": 192
      "v.blk.{0,1}.ffn_up.weight": 192x320
      "v.blk.{0,1}.ffn_up.bias": 320
      "v.blk.{0,1}.ffn_down.weight": 320x192
      "v.post_ln.{weight,bias}": 192
  - projector: [qwen3vl_merger, gemma4v, phi4, idefics3, lfm2, janus_pro, nemotron_v2_vl, hunyuanvl, mimovl, granite4_vision]
    keys: {vision.patch_size: 16}
    tensors: {v.patch_embd.weight: 16x16x3x192}
  - projector: [qwen3vl_merger, kimik25, cogvlm, dots_ocr, glm4v, deepseekocr, nemotron_v2_vl, exaone4_5, mimovl]
    tensors: {"v.blk.{0,1}.attn_{q,k,v}.{weight,bias}": absent, "v.blk.{0,1}.attn_qkv.weight": 192x576, "v.blk.{0,1}.attn_qkv.bias": 576}
  - projector: [qwen2.5vl_merger, qwen2.5o, pixtral, lightonocr, gemma4v, dots_ocr, glm4v, exaone4_5, mimovl, deepseekocr2]
    tensors: {"v.blk.{0,1}.ffn_gate.weight": 192x320, "v.blk.{0,1}.ln{1,2}.bias": absent}
  - projector: [qwen2vl_merger, qwen2.5vl_merger, qwen2.5o, qwen3vl_merger, glm4v, paddleocr, hunyuanvl]
    keys: {text.mrope: true}
  # Their inputs grow an element at a time, or past any memory.
  - {projector: [minimax_m3, muse-glimmer, youtuvl, mimo_audio], keys: {ends_at_graph: true}}

  # LLaVA and its kin
  - projector: [mlp, ldp, ldpv2]
    tensors: {v.class_embd: 192, v.position_embd.weight: f32 192x577, v.patch_embd.bias: absent}
  - projector: [mlp]
    keys: {vision.image_grid_pinpoints: [336, 672, 672, 336, 672, 672, 1008, 336, 336, 1008]}
  - projector: [mlp, phi4]
    tensors: {mm.0.weight: 192x224, mm.0.bias: 224, mm.2.weight: 224x160, mm.2.bias: 160}
  - projector: [ldp]
    tensors:
      mm.model.mlp.1.weight: 192x160
      mm.model.mlp.3.weight: 160x160
      "mm.model.mlp.{1,3}.bias": 160
      "mm.model.mb_block.{1,2}.block.0.0.weight": 3x3x1x160
      "mm.model.mb_block.{1,2}.block.{0,2}.1.{weight,bias}": 160
      "mm.model.mb_block.{1,2}.block.1.fc1.weight": 160x40
      "mm.model.mb_block.{1,2}.block.1.fc1.bias": 40
      "mm.model.mb_block.{1,2}.block.1.fc2.weight": 40x160
      "mm.model.mb_block.{1,2}.block.1.fc2.bias": 160
      "mm.model.mb_block.{1,2}.block.2.0.weight": 160x160
  - projector: [ldpv2]
    tensors: {mm.model.mlp.0.weight: 192x160, mm.model.mlp.2.weight: 160x160, "mm.model.{mlp.0,mlp.2,peg.0}.bias": 160,
              mm.model.peg.0.weight: 3x3x1x160}
  - projector: [adapter]
    tensors:
      v.position_embd.weight: f32 192x576
      adapter.conv.weight: 2x2x192x224
      adapter.conv.bias: 224
      adapter.linear.linear.weight: 224x160
      "adapter.linear.norm1.{weight,bias}": 160
      "adapter.linear.{dense_h_to_4h,gate}.weight": 160x352
      adapter.linear.dense_4h_to_h.weight: 352x160
      "adapter.{boi,eoi}": 160
  - projector: [cogvlm]
    keys: {vision.image_size: 490}
    tensors: {v.class_embd: 192, v.position_embd.weight: f32 192x1226, mm.model.fc.weight: 192x160,
              "mm.post_fc_norm.{weight,bias}": 160, "mm.{up,gate}.weight": 160x224, mm.down.weight: 224x160, "v.{boi,eoi}": 160}
  - projector: [janus_pro]
    keys: {vision.image_size: 384}
    tensors: {v.position_embd.weight: f32 192x576, mm.0.weight: 192x224, mm.0.bias: 224, mm.1.weight: 224x160, mm.1.bias: 160}

  # Slices and tiles
  - projector: [resampler, minicpmv4_6]
    keys: {vision.image_size: 448}
    tensors: {v.position_embd.weight: f32 192x4900}
  - projector: [resampler]
    keys: {minicpmv_version: i32 3}
    tensors:
      resampler.pos_embed_k: f32 256x4900
      resampler.query: f32 256x64
      resampler.kv.weight: 192x256
      "resampler.{proj,attn.q,attn.k,attn.v,attn.out}.weight": 256x256
      "resampler.attn.{q,k,v,out}.bias": 256
      "resampler.ln_{q,kv,post}.{weight,bias}": 256
  - projector: [minicpmv4_6]
    keys: {vision.wa_layer_indexes: [0]}
    tensors:
      "v.vit_merger.ln1.{weight,bias}": 192
      "v.vit_merger.attn_{q,k,v,out}.weight": 192x192
      "{v.vit_merger.ds_ln,mm.input_norm}.{weight,bias}": 768
      "{v.vit_merger.ds_ffn_up,mm.up}.weight": 768x224
      v.vit_merger.ds_ffn_down.weight: 224x192
      mm.down.weight: 224x160
  - projector: [idefics3]
    keys: {vision.image_size: 512, vision.preproc_image_size: 2048, vision.projector.scale_factor: 4}
    tensors: {v.position_embd.weight: f32 192x1024, mm.model.fc.weight: 3072x160}
  - projector: [internvl, llama4, lfm2, kimivl, kimik25, dots_ocr, nemotron_v2_vl]
    keys: {vision.projector.scale_factor: 2}
  - projector: [internvl]
    keys: {vision.image_size: 448}
    tensors: {v.class_embd: 192, v.position_embd.weight: f32 192x1025, "mm.model.mlp.0.{weight,bias}": 768,
              mm.model.mlp.1.weight: 768x224, mm.model.mlp.1.bias: 224, mm.model.mlp.3.weight: 224x160, mm.model.mlp.3.bias: 160}
  - projector: [llama4]
    tensors: {v.patch_embd.weight: 588x192, v.patch_embd.bias: absent, v.class_embd: 192, v.position_embd.weight: f32 192x577,
              mm.model.mlp.1.weight: 768x224, mm.model.mlp.2.weight: 224x224, mm.model.fc.weight: 224x160}
  - projector: [step3vl]
    keys: {vision.image_size: 728}
    tensors: {v.position_embd.weight: f32 192x2704, mm.0.weight: 3x3x192x224, mm.0.bias: 224, mm.1.weight: 3x3x224x352,
              mm.1.bias: 352, mm.model.fc.weight: 352x160}
  - projector: [deepseekocr, deepseekocr2]
    keys: {vision.sam.block_count: 3, vision.sam.head_count: 2, vision.sam.embedding_length: 128, vision.window_size: 14}
    tensors:
      v.sam.pos_embd.weight: f32 128x64x64
      v.sam.patch_embd.weight: 16x16x3x128
      v.sam.patch_embd.bias: 128
      "v.sam.blk.{0,1,2,3,4,5,6,7,8,9,10,11}.attn.qkv.weight": 128x384
      "v.sam.blk.{0,1,2,3,4,5,6,7,8,9,10,11}.attn.qkv.bias": 384
      "v.sam.blk.{0,1,2,3,4,5,6,7,8,9,10,11}.attn.out.weight": 128x128
      "v.sam.blk.{0,1,2,3,4,5,6,7,8,9,10,11}.{attn.out,mlp.lin2}.bias": 128
      "v.sam.blk.{0,1,2,3,4,5,6,7,8,9,10,11}.{pre,post}_ln.{weight,bias}": 128
      "v.sam.blk.{0,1,3,4,6,7,9,10}.attn.pos_{h,w}.weight": f32 64x27
      "v.sam.blk.{2,5,8,11}.attn.pos_{h,w}.weight": f32 64x127
      "v.sam.blk.{0,1,2,3,4,5,6,7,8,9,10,11}.mlp.lin1.weight": 128x352
      "v.sam.blk.{0,1,2,3,4,5,6,7,8,9,10,11}.mlp.lin1.bias": 352
      "v.sam.blk.{0,1,2,3,4,5,6,7,8,9,10,11}.mlp.lin2.weight": 352x128
      v.sam.neck.0.weight: 1x1x128x96
      v.sam.neck.2.weight: 3x3x96x96
      "v.sam.neck.{1,3}.{weight,bias}": 96
      v.sam.net_2.weight: 3x3x96x224
      v.sam.net_3.weight: 3x3x224x192
      "{v.view_seperator,mm.model.fc.bias}": 160
  - projector: [deepseekocr]
    tensors: {v.class_embd: 192, v.position_embd.weight: f32 192x257, v.image_newline: 160, mm.model.fc.weight: 384x160}
  - projector: [deepseekocr2]
    keys: {vision.attention.head_count_kv: 1}
    tensors: {"v.blk.{0,1}.attn_{k,v}.weight": 192x64, "v.blk.{0,1}.attn_{k,v}.bias": 64, mm.model.fc.weight: 192x160,
              v.resample_query_768.weight: 192x144, v.resample_query_1024.weight: 192x256}
  - projector: [granite4_vision]
    keys: {vision.image_size: 384, vision.image_grid_pinpoints: [384, 384, 384, 768, 768, 384, 768, 768, 384, 1152, 1152, 384],
           vision.feature_layer: [0, 1], vision.projector.spatial_offsets: [-1, 0], vision.projector.query_side: 4,
           vision.projector.window_side: 8}
    tensors:
      v.position_embd.weight: f32 192x576
      "{v.image_newline,v.proj_blk.0.linear.bias,v.proj_blk.1.linear.bias}": 160
      "v.proj_blk.{0,1}.img_pos": f32 192x64
      "v.proj_blk.{0,1}.query": f32 192x16
      "v.proj_blk.{0,1}.linear.weight": 192x160
      "v.proj_blk.{0,1}.{norm,post_norm,self_attn_norm,cross_attn_norm,ffn_norm}.{weight,bias}": 192
      "v.proj_blk.{0,1}.{self,cross}_attn_{q,k,v,out}.weight": 192x192
      "v.proj_blk.{0,1}.{self,cross}_attn_{q,k,v,out}.bias": 192
      "v.proj_blk.{0,1}.ffn_up.weight": 192x224
      "v.proj_blk.{0,1}.ffn_up.bias": 224
      "v.proj_blk.{0,1}.ffn_down.weight": 224x192
      "v.proj_blk.{0,1}.ffn_down.bias": 192

  # Any size, in whole merged patches
  - projector: [qwen2vl_merger, qwen2.5vl_merger, qwen2.5o, exaone4_5, minimax_m3, glm4v]
    tensors: {v.patch_embd.weight.1: 14x14x3x192}
  - {projector: [qwen3vl_merger, mimovl], tensors: {v.patch_embd.weight.1: 16x16x3x192}}
  - projector: [qwen2vl_merger, qwen2.5vl_merger, qwen2.5o, exaone4_5, minimax_m3, mimovl, pixtral, lightonocr, gemma4v]
    tensors: {v.patch_embd.bias: absent}
  - projector: [qwen2vl_merger, qwen2.5vl_merger, qwen2.5o, qwen3vl_merger, exaone4_5, mimovl, youtuvl, dots_ocr]
    tensors: {mm.0.weight: 768x224, mm.0.bias: 224, mm.2.weight: 224x160, mm.2.bias: 160}
  - {projector: [qwen2.5vl_merger, qwen2.5o, exaone4_5], keys: {vision.n_wa_pattern: 2}}
  - projector: [exaone4_5, mimovl, dots_ocr, paddleocr, phi4]
    keys: {vision.image_min_pixels: 3136, vision.image_max_pixels: 3211264}
  - projector: [exaone4_5, mimovl]
    keys: {vision.attention.head_count_kv: 1}
    tensors: {"v.blk.{0,1}.attn_qkv.weight": 192x320, "v.blk.{0,1}.attn_qkv.bias": 320}
  - projector: [mimovl]
    keys: {vision.window_size: 64, vision.wa_pattern_mode: [1, -1]}
    tensors: {v.blk.0.attn_sinks: 3, "mm.{0,2}.bias": absent}
  - projector: [qwen3vl_merger]
    tensors: {v.position_embd.weight: f32 192x2304, "v.deepstack.0.norm.{weight,bias}": 768, v.deepstack.0.fc1.weight: 768x224,
              v.deepstack.0.fc1.bias: 224, v.deepstack.0.fc2.weight: 224x160, v.deepstack.0.fc2.bias: 160}
  - projector: [glm4v]
    tensors: {v.position_embd.weight: f32 192x576, v.norm_embd.weight: 192, mm.patch_merger.weight: 2x2x192x160,
              "mm.{patch_merger.bias,post_norm.weight,post_norm.bias}": 160, mm.model.fc.weight: 160x160,
              "mm.{up,gate}.weight": 160x224, mm.down.weight: 224x160}
  - projector: [minimax_m3]
    tensors: {mm.1.weight: 192x224, "mm.{1,merger.fc1}.bias": 224, "mm.{2,merger.fc2}.weight": 224x160,
              "mm.{2,merger.fc2}.bias": 160, mm.merger.fc1.weight: 640x224}
  - projector: [muse-glimmer]
    tensors: {v.position_embd.weight: f32 192x1024, mm.0.weight: 768x224, mm.1.weight: 224x224, mm.2.weight: 224x160}
  - projector: [youtuvl]
    keys: {vision.patch_size: 16, vision.window_size: 256, vision.wa_layer_indexes: [1]}
    tensors: {v.patch_embd.weight: 768x192, mm.input_norm.weight: 192}
  - projector: [dots_ocr]
    tensors: {"mm.input_norm.{weight,bias}": 192, mm.post_norm.weight: 192, "v.post_ln.{weight,bias}": absent}
  - projector: [kimivl, kimik25, paddleocr, lfm2]
    tensors: {"mm.input_norm.{weight,bias}": 192, mm.1.weight: 768x224, mm.1.bias: 224, mm.2.weight: 224x160, mm.2.bias: 160,
              v.position_embd.weight: f32 192x4096}
  - {projector: [kimik25], tensors: {v.position_embd.weight: f32 192x64x64}}
  - {projector: [paddleocr], tensors: {v.position_embd.weight: f32 192x729}}
  - {projector: [lfm2], tensors: {"mm.input_norm.{weight,bias}": 768}}
  - {projector: [lfm2, phi4], keys: {vision.image_size: 256}, tensors: {v.position_embd.weight: f32 192x256}}
  - projector: [pixtral, lightonocr]
    keys: {vision.image_size: 1540, vision.spatial_merge_size: 2}
    tensors: {mm.input_norm.weight: 192, mm.patch_merger.weight: 768x192, mm.1.weight: 192x224, mm.2.weight: 224x160,
              v.token_embd.img_break: 160}
  - projector: [hunyuanvl]
    tensors: {v.position_embd.weight: f32 192x1024, mm.pre_norm.weight: 192, mm.0.weight: 2x2x192x224, mm.0.bias: 224,
              mm.2.weight: 1x1x224x352, "{mm.2.bias,v.image_newline}": 352, mm.model.fc.weight: 352x160,
              "mm.{model.fc.bias,post_norm.weight,image_begin,image_end}": 160}
  - projector: [gemma4v, gemma4uv]
    tensors: {v.position_embd.weight: f32 192x10240x2, mm.input_projection.weight: 192x160}
  - projector: [gemma4uv]
    keys: {vision.patch_size: 16, vision.block_count: 0, vision.attention.head_count: 0}
    tensors: {v.patch_embd.weight: 6912x192, "v.patch_norm.1.{weight,bias}": 6912, "v.patch_norm.{2,3}.{weight,bias}": 192}

  # One size
  - projector: [gemma3]
    keys: {vision.image_size: 896}
    tensors: {v.position_embd.weight: f32 192x4096, mm.soft_emb_norm.weight: 192, mm.input_projection.weight: 160x192}
  - projector: [nemotron_v2_vl]
    keys: {vision.image_size: 512}
    tensors: {v.class_embd: f32 192x8, v.position_embd.weight: f32 192x1024, mm.model.mlp.0.weight: 768,
              mm.model.mlp.1.weight: 768x224, mm.model.mlp.3.weight: 224x160}
  - projector: [yasa2]
    keys: {vision.image_size: 256, vision.patch_size: 4, vision.block_count: 0}
    tensors:
      v.patch_embd.weight: 4x4x3x96
      "v.{patch_embd.bias,patch_ln.weight,patch_ln.bias,stage.0.down.ln.weight,stage.0.down.ln.bias}": 96
      v.stage.0.down.conv.weight: 2x2x96x192
      v.stage.0.blk.0.dw.weight: 7x7x1x192
      "v.stage.0.{down.conv.bias,blk.0.dw.bias,blk.0.ln.weight,blk.0.ln.bias,blk.0.pw2.bias}": 192
      v.stage.0.blk.0.pw1.weight: 192x320
      "v.stage.0.blk.0.{pw1.bias,grn.weight,grn.bias}": 320
      v.stage.0.blk.0.pw2.weight: 320x192
      v.vision_pos_embed: f32 192x1024
      mm.0.weight: 192x224
      mm.2.weight: 224x160
  - projector: [gemma3nv]
    keys: {vision.image_size: 768, vision.patch_size: 3}
    tensors:
      v.conv_stem.conv.weight: 3x3x3x32
      v.conv_stem.conv.bias: f32 1x1x32
      v.conv_stem.bn.weight: 32
      v.blk.0.0.conv_exp.weight: 3x3x32x96
      v.blk.0.0.conv_pwl.weight: 1x1x96x64
      "v.blk.{1,2,3}.0.dw_start.conv.weight": 3x3x1x64
      "v.blk.{1,2,3}.0.pw_exp.conv.weight": 1x1x64x224
      "v.blk.{1,2,3}.0.dw_mid.conv.weight": 5x5x1x224
      "v.blk.{1,2,3}.0.pw_proj.conv.weight": 1x1x224x64
      v.blk.2.1.attn.query.proj.weight: 1x1x64x96
      "v.blk.2.1.attn.{key,value}.proj.weight": 1x1x64x32
      "v.blk.2.1.attn.{key,value}.down_conv.weight": 3x3x1x64
      v.blk.2.1.attn.output.proj.weight: 1x1x96x64
      v.msfa.ffn.pw_exp.conv.weight: 1x1x128x320
      v.msfa.ffn.pw_proj.conv.weight: 1x1x320x192
      "{v.msfa.norm,mm.soft_emb_norm}.weight": 192
      mm.input_projection.weight: 192x192

  # Encoders of sound
  - projector: [ultravox, qwen2a, qwen3a, glma, voxtral, meralion, musicflamingo, lfm2a, gemma4a, gemma4ua, granite_speech,
                mimo_audio, parakeet, qwen3tts_spkenc, pockettts_spkenc]
    keys:
      has_audio_encoder: true
      audio.embedding_length: 192
      audio.feed_forward_length: 320
      audio.block_count: 3
      audio.projection_dim: 160
      audio.attention.head_count: 3
      audio.attention.layer_norm_epsilon: 1e-6
      audio.num_mel_bins: 128
    tensors:
      "a.blk.{0,1,2}.attn_{q,k,v,out}.weight": 192x192
      "a.blk.{0,1,2}.{attn_q,attn_v,attn_out,ffn_down}.bias": 192
      "a.blk.{0,1,2}.ln{1,2}.{weight,bias}": 192
      "a.blk.{0,1,2}.ffn_up.weight": 192x320
      "a.blk.{0,1,2}.ffn_up.bias": 320
      "a.blk.{0,1,2}.ffn_down.weight": 320x192
      "a.post_ln.{weight,bias}": 192
  - projector: [ultravox, qwen2a, glma, voxtral, meralion, musicflamingo, mimo_audio]
    tensors: {a.conv1d.1.weight: 3x128x192, a.conv1d.2.weight: 3x192x192, "a.conv1d.{1,2}.bias": f32 1x192,
              a.position_embd.weight: f32 192x1500, mm.a.mlp.1.weight: 768x224, mm.a.mlp.2.weight: 224x160}
  # Stacking rounds up with GGML_PAD, which is right for powers of two alone, so the result turns on Whisper's true width.
  - projector: [ultravox, voxtral, glma, meralion]
    keys: {audio.embedding_length: 1280, audio.attention.head_count: 20, audio.projector.stack_factor: 4}
    tensors:
      "a.blk.{0,1,2}.attn_{q,k,v,out}.weight": 1280x1280
      "a.blk.{0,1,2}.{attn_q,attn_v,attn_out,ffn_down}.bias": 1280
      "a.{blk.0.ln1,blk.0.ln2,blk.1.ln1,blk.1.ln2,blk.2.ln1,blk.2.ln2,post_ln}.{weight,bias}": 1280
      "a.blk.{0,1,2}.ffn_up.weight": 1280x320
      "a.blk.{0,1,2}.ffn_down.weight": 320x1280
      a.conv1d.1.weight: 3x128x1280
      a.conv1d.2.weight: 3x1280x1280
      "a.conv1d.{1,2}.bias": f32 1x1280
      a.position_embd.weight: f32 1280x1500
      mm.a.mlp.1.weight: 5120x224
  - projector: [ultravox]
    keys: {audio.projector.stack_factor: 8}
    tensors: {mm.a.norm_pre.weight: 10240, mm.a.mlp.1.weight: 10240x448, mm.a.norm_mid.weight: 224}
  - {projector: [qwen2a], tensors: {mm.a.fc.weight: 192x160, mm.a.fc.bias: 160}}
  - {projector: [glma], tensors: {"mm.a.norm_pre.{weight,bias}": 1280, mm.a.mlp.1.bias: 224, "{mm.a.mlp.2.bias,v.boi,v.eoi}": 160}}
  - projector: [musicflamingo, qwen3a]
    tensors: {mm.a.mlp.1.weight: 192x224, mm.a.mlp.1.bias: 224, mm.a.mlp.2.weight: 224x160, mm.a.mlp.2.bias: 160}
  - projector: [meralion]
    keys: {audio.projector.stack_factor: 15}
    tensors: {"mm.a.norm_pre.{weight,bias}": 19200, mm.a.mlp.0.weight: 19200x224, mm.a.mlp.0.bias: 224,
              "mm.a.mlp.{1,2}.weight": 224x352, "mm.a.mlp.{1,2}.bias": 352, mm.a.mlp.3.weight: 352x160, mm.a.mlp.3.bias: 160}
  - projector: [qwen3a]
    tensors: {a.conv2d.1.weight: 3x3x1x32, "a.conv2d.{2,3}.weight": 3x3x32x32, "a.conv2d.{1,2,3}.bias": 32,
              a.conv_out.weight: 512x192, a.position_embd.weight: f32 192x1500}
  - projector: [mimo_audio]
    keys: {audio.rvq.num_quantizers: 2, audio.rvq.codebook_size: [96, 48], audio.window_size: 128,
           audio.wa_pattern_mode: [0, -1, 0], audio.local_block_count: 1, audio.local_group_size: 4}
    tensors:
      a.downsample.conv.weight: 2x192x192
      "a.downsample.norm.{weight,bias}": 192
      "{a.rvq.codebook,mm.a.code_embd}.weight": f32 192x96x2
      "mm.a.local_blk.0.attn_{q,k,v,out}.weight": 192x192
      "mm.a.{local_blk.0.ln1.weight,local_blk.0.ln2.weight,local_norm.weight}": 192
      "mm.a.local_blk.0.attn_{q,k,v}.bias": 192
      "mm.a.local_blk.0.ffn_{up,gate}.weight": 192x320
      mm.a.local_blk.0.ffn_down.weight: 320x192
  - projector: [gemma4ua]
    keys: {audio.block_count: 0, audio.attention.head_count: 0}
    tensors: {mm.a.input_projection.weight: 640x160}

  # Conformers
  - projector: [lfm2a, parakeet, gemma4a, granite_speech]
    tensors:
      "a.blk.{0,1,2}.{ffn_norm,ffn_norm_1,norm_conv,conv_norm}.{weight,bias}": 192
      "a.blk.{0,1,2}.ffn_up_1.weight": 192x320
      "a.blk.{0,1,2}.ffn_up_1.bias": 320
      "a.blk.{0,1,2}.ffn_down_1.weight": 320x192
      "a.blk.{0,1,2}.{ffn_down_1,conv_dw,conv_pw2,attn_k}.bias": 192
      "a.blk.{0,1,2}.conv_pw1.weight": 192x384
      "a.blk.{0,1,2}.conv_pw1.bias": 384
      "a.blk.{0,1,2}.conv_dw.weight": f32 9x192
      "a.blk.{0,1,2}.conv_pw2.weight": 192x192
  - projector: [lfm2a, parakeet]
    tensors:
      "a.conv1d.{0,2,5}.weight": f32 3x3x1x32
      "a.conv1d.{3,6}.weight": f32 1x1x32x32
      "a.conv1d.{0,2,3,5,6}.bias": f32 1x1x32
      a.pre_encode.out.weight: 512x192
      a.pre_encode.out.bias: 192
      "a.blk.{0,1,2}.pos_bias_{u,v}": f32 64x3
      mm.a.mlp.1.weight: 192x224
  - projector: [lfm2a]
    tensors: {"a.blk.{0,1,2}.linear_pos.weight": 512x192, a.position_embd.weight: 160x16392, "mm.a.mlp.0.{weight,bias}": 192,
              mm.a.mlp.1.bias: 224, mm.a.mlp.3.weight: 224x160, mm.a.mlp.3.bias: 160}
  - projector: [parakeet]
    keys: {audio.subsampling_factor: 8, audio.conv_kernel_size: 9}
    tensors: {"a.blk.{0,1,2}.linear_pos.weight": 192x192, "a.blk.{0,1,2}.conv_norm_{mean,var}": 192, a.mel_filters: f32 257x128,
              a.window: 400, mm.a.norm_pre.weight: 192, mm.a.mlp.2.weight: 224x160, "mm.model.mlp.{0,1,3}.weight": 192}
  - projector: [gemma4a]
    tensors: {a.conv1d.0.weight: 3x3x1x48, a.conv1d.0.norm.weight: 48, a.conv1d.1.weight: 3x3x48x16, a.conv1d.1.norm.weight: 16,
              a.input_projection.weight: 512x192, "a.blk.{0,1,2}.conv_dw.weight": f32 5x192,
              "a.blk.{0,1,2}.attn_k_rel.weight": 192x192, "a.blk.{0,1,2}.per_dim_scale.weight": 64,
              a.pre_encode.out.weight: 192x224, mm.a.input_projection.weight: 224x160}
  - projector: [granite_speech]
    keys: {audio.num_mel_bins: 160, audio.chunk_size: 200, audio.conv_kernel_size: 15, audio.max_pos_emb: 512,
           audio.projector.window_size: 15, audio.projector.downsample_rate: 5, audio.projector.head_count: 3}
    tensors:
      a.input_projection.weight: 160x192
      "a.{input_projection.bias,enc_ctc_out_mid.bias,proj_norm.weight,proj_norm.bias}": 192
      a.enc_ctc_out.weight: 192x96
      a.enc_ctc_out.bias: 96
      a.enc_ctc_out_mid.weight: 96x192
      "a.blk.{0,1,2}.attn_rel_pos_emb": f32 64x1025
      "a.blk.{0,1,2}.conv_dw.weight": f32 15x192
      a.proj_query: f32 192x3
      a.proj_linear.weight: 192x160
      a.proj_linear.bias: 160
      "a.proj_blk.{0,1}.{self,cross}_attn_{q,k,v,out}.weight": 192x192
      "a.proj_blk.{0,1}.{self,cross}_attn_{q,k,v,out}.bias": 192
      "a.proj_blk.{0,1}.{self_attn,cross_attn,ffn}_norm.{weight,bias}": 192
      "a.proj_blk.{0,1}.ffn_up.weight": 192x224
      "a.proj_blk.{0,1}.ffn_up.bias": 224
      "a.proj_blk.{0,1}.ffn_down.weight": 224x192
      "a.proj_blk.{0,1}.ffn_down.bias": 192

  # Encoders of a speaker's voice
  - projector: [qwen3tts_spkenc]
    tensors:
      a.conv1d.0.weight: 5x128x192
      "a.{conv1d.0,blk.1.se_conv2,blk.2.se_conv2,blk.3.se_conv2}.bias": 192
      "a.blk.{1,2,3}.conv_pw{1,2}.weight": 1x192x192
      "a.blk.{1,2,3}.conv_pw{1,2}.bias": 192
      "a.blk.{1,2,3}.se_conv1.weight": 1x192x96
      "a.{asp_tdnn,blk.1.se_conv1,blk.2.se_conv1,blk.3.se_conv1}.bias": 96
      "a.blk.{1,2,3}.se_conv2.weight": 1x96x192
      "a.blk.{1,2,3}.res2.{0,1,2,3,4,5,6}.weight": 3x24x24
      "a.blk.{1,2,3}.res2.{0,1,2,3,4,5,6}.bias": 24
      a.conv_out.weight: 1x576x576
      "a.{conv_out,asp_attn}.bias": 576
      a.asp_tdnn.weight: 1x1728x96
      a.asp_attn.weight: 1x96x576
      mm.a.fc.weight: 1x1152x160
      mm.a.fc.bias: 160
  - projector: [pockettts_spkenc]
    keys: {audio.num_mel_bins: 1}
    tensors:
      "a.blk.{0,1,2}.ls{1,2}.weight": 192
      a.seanet.conv_in.weight: 7x1x32
      "a.seanet.{conv_in,blk.0.res_conv2,blk.1.res_conv2,blk.2.res_conv2}.bias": 32
      "a.seanet.blk.{0,1,2}.res_conv1.weight": 3x32x16
      "a.seanet.blk.{0,1,2}.res_conv1.bias": 16
      "a.seanet.blk.{0,1,2}.res_conv2.weight": 1x16x32
      a.seanet.blk.0.scale_conv.weight: 8x32x32
      a.seanet.blk.1.scale_conv.weight: 10x32x32
      a.seanet.blk.2.scale_conv.weight: 12x32x32
      "a.seanet.blk.{0,1,2}.scale_conv.bias": 32
      a.seanet.conv_out.weight: 3x32x192
      a.seanet.conv_out.bias: 192
      a.downsample.conv.weight: 32x192x96
      a.speaker_proj.weight: 96x160
