/* A game and its opponent, exported by outply. Link the object file beside this header, and the
 * C library's mathematics (-lm).
 *
 * A game lives in memory that you give it, and there is no other state. So any number of games may
 * be open at once, each on one thread at a time. A call takes up to 512 kB of the stack.
 */
#ifndef ENGINE_H
#define ENGINE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ENGINE_PLAYERS $players
#define ENGINE_CHANCE (-1)

/* The memory for a game whose searches may use so many MiB. Python's default is 128. */
#define ENGINE_BYTES(memory_mb) ((size_t)$overhead + ((size_t)(memory_mb) << 20))

/* A call that fails returns one of these, or else NULL, and leaves the game as it was. */
#define ENGINE_ILLEGAL_MOVE (-2)
#define ENGINE_BAD_ARGUMENT (-3)
#define ENGINE_RULES_FAULT (-4)
#define ENGINE_OUT_OF_MEMORY (-5)

/* 0 means no limit. With no seconds, depth or nodes, or with NULL for the limits,
 * a search takes at most a second. */
typedef struct {
    double seconds;
    int64_t depth, nodes, level;
    int64_t seed, has_seed;
} engine_limits;

typedef struct {
    int64_t move; /* Its number. It is -1 if the game is over, or chance is to move. */
    int64_t exact, nodes;
    double values[ENGINE_PLAYERS]; /* With two sides, the second is minus the first. */
} engine_result;

/* Start a game in memory that is aligned to 8 bytes, as malloc's is. It must not move afterwards.
 * To close the game, free the memory. If this fails, make no other call. */
int engine_open(void *game, size_t bytes);

/* A legal move has a number, from 0 to one less than their count. These return 0. */
int engine_play(void *game, int move);
int engine_undo(void *game);
int engine_reset(void *game);
int engine_search(void *game, const engine_limits *limits, engine_result *result);
int engine_utility(void *game, double values[ENGINE_PLAYERS]);

int engine_move_count(void *game);
int engine_turn(void *game);
int engine_is_over(void *game);

/* These give JSON in UTF-8, which lasts until the next call. The arrays are in the moves' order.
 * What the game does not provide is null. */
const char *engine_moves(void *game);
const char *engine_move(void *game, int move);
const char *engine_move_names(void *game);
const char *engine_move_cells(void *game);
const char *engine_odds(void *game); /* When chance is to move. */
const char *engine_fields(void *game);
const char *engine_grid(void *game);
const char *engine_text(void *game, int player); /* The board, as that player may see it. */

/* Why the last call that failed did so, as a sentence. */
const char *engine_error(void *game);

#ifdef __cplusplus
}
#endif
#endif
