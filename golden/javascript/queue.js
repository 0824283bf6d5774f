/*! queue 1.0 | MIT licence */
(function (root, factory) {
  if (typeof module === "object") module.exports = factory();
  else root.Queue = factory();
})(this, function () {
  "use strict";

  /**
   * Runs jobs one after another.
   * @constructor
   */
  function Queue() {
    this.jobs = [];
  }

  Queue.prototype.add = function (job) {
    this.jobs.push(job);
    this.next();
  };

  // Starts the oldest job, if there is one.
  Queue.prototype.next = function next() {
    const job = this.jobs.shift();
    if (job) run(job);
  };

  const run = async (job) => {
    function* attempts() {
      yield* [1, 2, 3];
    }
    for (const attempt of attempts()) await job(attempt);
  };

  const policies = {
    linear(attempt) {
      return attempt * 100;
    },
    doubling: (attempt) => {
      return 2 ** attempt * 100;
    },
    get fallback() {
      return this.linear(1);
    },
  };

  Queue.policies = policies;
  return Queue;
});
