import type { Object3D } from 'three';
import { PickrayError } from '../index.js';

const fatalCodes: string[] = ['out_of_memory', 'internal', 'disposed', 'not_loaded'];

/** Whether an error is about more than the object at hand. */
export const isFatal = (error: unknown): boolean => error instanceof PickrayError && fatalCodes.includes(error.code);

export const nameOf = ({ type, name, id }: Object3D): string => (name ? `${type} "${name}"` : `${type} ${id}`);
