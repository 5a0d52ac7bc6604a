/* An exported engine plays both sides of its game. Any game without chance will do.
 *
 *     outply export connect4 --to c -o engine
 *     cc examples/exported/play.c engine/engine.o -I engine -lm -o play
 */
#include <stdio.h>
#include <stdlib.h>

#include "engine.h"

int main(void) {
    void *game = malloc(ENGINE_BYTES(128));
    if (engine_open(game, ENGINE_BYTES(128)) != 0) return 1;

    engine_limits limits = {.nodes = 5000, .seed = 1, .has_seed = 1};
    engine_result result;
    while (!engine_is_over(game)) {
        if (engine_search(game, &limits, &result) != 0) break;
        printf("%s ", engine_move(game, (int)result.move));
        if (engine_play(game, (int)result.move) != 0) break;
    }

    double values[ENGINE_PLAYERS];
    int failed = !engine_is_over(game) || engine_utility(game, values) != 0;
    if (failed) fprintf(stderr, "%s\n", engine_error(game));
    else printf("\nUtility: %g\n", values[0]);
    free(game);
    return failed;
}
