/** Notices when a list of values changes, without making a new list each time. */
export class Inputs {
  readonly #values: unknown[] = [];
  #count = 0;
  #changed = false;

  note(value: unknown): this {
    const at = this.#count++;
    if (at >= this.#values.length || !Object.is(this.#values[at], value)) {
      this.#values[at] = value;
      this.#changed = true;
    }
    return this;
  }

  /** Ends the list, and says whether it differs from the one before. */
  end(): boolean {
    const changed = this.#changed || this.#count !== this.#values.length;
    if (changed) this.#values.length = this.#count;
    this.#count = 0;
    this.#changed = false;
    return changed;
  }
}
