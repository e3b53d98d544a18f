/** The step of this browser's clock, in milliseconds: about 0.1 in Chrome, and 1 in Firefox and Safari. */
export const tick = Math.min(
  ...Array.from({ length: 5 }, () => {
    const start = performance.now();
    let now = start;
    while (now === start) now = performance.now();
    return now - start;
  }),
);

export function formatTime(milliseconds: number): string {
  const rounded = Number(milliseconds.toPrecision(2));
  return rounded < 1 ? `${Number((rounded * 1000).toPrecision(2))} µs` : `${rounded.toLocaleString('en')} ms`;
}

const ticksInReading = 8;
const readingsKept = 5;
/** Slow work is not repeated past this many milliseconds for the sake of more readings. */
const patience = 100;

/**
 * Times work that may be quicker than the clock. One run then takes no tick or a whole one, but the sum of many is
 * fair, so a reading is the mean of as many runs as fill several ticks. It shows the median of the latest readings,
 * which a stall of the whole page does not sway.
 */
export class Stopwatch {
  private readings: number[] = [];
  private runs = 0;
  private sum = 0;
  private total = 0;

  add(milliseconds: number): void {
    ++this.runs;
    this.sum += milliseconds;
    this.total += milliseconds;
    if (this.sum < ticksInReading * tick) return;
    this.readings = [...this.readings, this.sum / this.runs].slice(-readingsKept);
    this.runs = this.sum = 0;
  }

  get needsMore(): boolean {
    return this.readings.length < readingsKept && this.total < patience;
  }

  /** Empty before the first run. */
  toString(): string {
    const { length } = this.readings;
    if (length > 0) return formatTime([...this.readings].sort((a, b) => a - b)[length >> 1]);
    return this.runs > 0 ? `under ${formatTime((ticksInReading * tick) / this.runs)}` : '';
  }
}
