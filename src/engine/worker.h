/* A process in the sandbox that does the engine's jobs, so that many cost one start. Files travel over its streams. */
#pragma once

#include "engine/engine.h"

/* One that keeps LibreOfficeKit ready, and forks it for each conversion. It starts with its first job, and ends when it
 * has been idle or the context is freed. */
int worker_new(Worker **out, Context *ctx, Sandbox *sandbox, const Limits *limits);
/* A copy of the engine with a spare worker for one call's jobs. It lasts as long as the context. */
int engine_add_spare(Engine *out, Context *ctx, const Engine *engine);
/* Starts the spare, unless a kept worker is there for the job, and does not wait for it. */
void engine_expect_job(const Engine *engine);
/* Tells a worker that it has had its last job, and does not wait for its end. */
void worker_dismiss(Worker *worker);

/* A worker empties /tmp between jobs, so it runs only where that is the sandbox's own. A filesystem that all sessions
 * share would be its own for good. */
bool worker_can_run(Sandbox *sandbox);

/* Gives a job, in the words of worker.py and ending with NULL, to the engine's worker, or to a spare when that is busy
 * or there is none. STOP when the job failed or no worker can run here: then it is for a session of its own, which
 * can also say what is wrong. `name` is for messages. */
int worker_do(int *out, Context *ctx, const Engine *engine, const char *name, int input, const char *const *words);
