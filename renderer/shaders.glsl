// Three programs, each with two stages, chosen by macros. The scene's constants are macros too.

uniform vec4 eye;   // x, y, and the cosine and sine of the yaw
uniform vec2 lens;  // half the frame over the focal length, inverted
uniform float feet;
uniform sampler2D art;
uniform bool labelling;

#ifdef VERTEX
#define PASSED out

// Upside down, so that rows are read back top first.
vec4 project(vec3 place, float rightwards) {
  vec2 away = place.xy - eye.xy;
  float depth = dot(away, eye.zw), right = dot(away, vec2(eye.w, -eye.z)) + rightwards;
  return vec4(lens * vec2(right, EYE_HEIGHT + feet - place.z), (depth * (FAR + NEAR) - 2.0 * FAR * NEAR) / (FAR - NEAR), depth);
}
#else
#define PASSED in
out vec4 colour;

vec4 lit(vec2 texel, float slot, float light) {
  vec3 paint = texelFetch(art, ivec2(texel.y, slot * TEXTURE_WIDTH + texel.x), 0).rgb;
  return vec4(paint * (light * gl_FragCoord.w / (gl_FragCoord.w + FADE)), 1.0);
}
#endif

PASSED vec2 texel;

#if defined(UPRIGHTS)
flat PASSED vec2 look;
#ifdef VERTEX
in vec3 place;
in vec4 surface;
void main() {
  gl_Position = project(place, 0.0);
  texel = surface.xy;
  look = vec2(surface.z, labelling ? 0.0 : surface.w / 256.0);
}
#else
void main() { colour = lit(vec2(clamp(floor(texel.x), 0.0, TEXTURE_WIDTH - 1.0), floor(mod(texel.y, 96.0))), look.x, look.y); }
#endif

#elif defined(FLATS)
// The floor and the ceiling are one sheet each; a table of cells gives their texture and light.
flat PASSED float overhead;
#ifdef VERTEX
in vec3 place;
void main() {
  gl_Position = project(place, 0.0);
  texel = place.xy * (TEXTURE_WIDTH / CELL);
  overhead = float(place.z > 0.0);
}
#else
uniform sampler2D cells;
void main() {
  vec3 cell = texelFetch(cells, ivec2(texel / TEXTURE_WIDTH), 0).rgb;
  float slot = floor(mix(cell.g, cell.b, overhead) * 255.0 + 0.5);
  colour = lit(floor(mod(texel, TEXTURE_WIDTH)), slot, labelling ? 0.0 : cell.r);
}
#endif

#else
flat PASSED vec3 look;  // the image's corner in the sheet, and its light
flat PASSED vec4 label;
#ifdef VERTEX
in vec4 stand;  // x, y, the height of the foot, and light; negative light does not fade
in vec4 bounds;
in vec2 image;  // in the sheet, and in the scene's list
void main() {
  texel = mix(bounds.xy, bounds.zw, vec2(gl_VertexID >> 1, gl_VertexID & 1));
  vec2 metres = vec2(texel.x - CANVAS / 2.0, CANVAS - texel.y) / PIXELS_PER_METRE;
  gl_Position = project(vec3(stand.xy, stand.z + metres.y), metres.x);
  float light = stand.w < 0.0 ? 1.0 : stand.w / 256.0 / (1.0 + FADE * gl_Position.w);
  look = vec3(CANVAS * vec2(int(image.x) % SHEET_COLUMNS, int(image.x) / SHEET_COLUMNS), light);
  label = vec4((ivec3(image.y + 1.0) >> ivec3(0, 8, 16)) & 255, 255.0) / 255.0;
}
#else
void main() {
  vec4 paint = texelFetch(art, ivec2(look.xy + clamp(floor(texel), 0.0, CANVAS - 1.0)), 0);
  if (paint.a == 0.0) discard;
  colour = labelling ? label : vec4(paint.rgb * look.z, 1.0);
}
#endif
#endif
