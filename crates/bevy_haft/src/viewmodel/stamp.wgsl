// Keeps the fragments where the viewmodel was drawn. Their depth comes from the viewport's range.

#ifdef MULTISAMPLED
@group(0) @binding(0) var viewmodel_depth: texture_depth_multisampled_2d;
#else
@group(0) @binding(0) var viewmodel_depth: texture_depth_2d;
#endif

@fragment
fn fragment(
    @builtin(position) position: vec4<f32>,
#ifdef MULTISAMPLED
    @builtin(sample_index) sample_index: u32,
#endif
) {
#ifdef MULTISAMPLED
    let depth = textureLoad(viewmodel_depth, vec2<i32>(position.xy), i32(sample_index));
#else
    let depth = textureLoad(viewmodel_depth, vec2<i32>(position.xy), 0);
#endif
    if depth == 0.0 {
        discard;
    }
}
