export { TransformGizmo } from './gizmo.js';
export { Picker } from './picker.js';
export type * from './types.js';
