import { Stopwatch } from './stopwatch.js';

/** Work that may pause between its steps. */
export type Steps<Result> = Iterator<void, Result>;

/** How long work may hold the page at a stretch, in milliseconds. */
const slice = 8;
const warmUp = { runs: 200, milliseconds: 60 };

/** Runs one kind of work in slices, and times it. */
export class Runner<Result> {
  readonly stopwatch = new Stopwatch();
  result: Result | null = null;
  isBusy = false;
  private isWarm = false;
  private timer = 0;

  /** Does the work once, and gives the milliseconds that it took without its pauses. */
  *once(begin: () => Steps<Result>): Generator<void, number> {
    let steps: Steps<Result> | undefined;
    for (let spent = 0; ; yield) {
      const start = performance.now();
      const step = (steps ??= begin()).next();
      spent += performance.now() - start;
      if (!step.done) continue;
      this.result = step.value;
      return spent;
    }
  }

  /** Does the work as often as the stopwatch needs, which after the first time is once. */
  *timed(begin: () => Steps<Result>): Generator<void, void> {
    for (let runs = 0, spent = 0; !this.isWarm; yield) {
      spent += yield* this.once(begin);
      this.isWarm = ++runs === warmUp.runs || spent > warmUp.milliseconds;
    }
    for (; ; yield) {
      this.stopwatch.add(yield* this.once(begin));
      if (!this.stopwatch.needsMore) return;
    }
  }

  /** Abandons any job under way. `done` is called before this returns, if one slice is enough. */
  start<T>(job: Steps<T>, done: (value: T) => void): void {
    this.stop();
    this.isBusy = true;
    const work = () => {
      const end = performance.now() + slice;
      let step = job.next();
      while (!step.done && performance.now() < end) step = job.next();
      this.isBusy = !step.done;
      if (step.done) done(step.value);
      else this.timer = window.setTimeout(work);
    };
    work();
  }

  stop(): void {
    clearTimeout(this.timer);
    this.isBusy = false;
  }
}
