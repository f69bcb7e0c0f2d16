/* A made-up battery charger: one step of its state machine. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CELLS 3
#define FULL_MV 4200u
#define EMPTY_MV 2900u
#define MAX_SPREAD_MV 120
#define HOT_C 45
#define FLAG_HOT (1u << 0)
#define FLAG_UNEVEN (1u << 1)

typedef enum { IDLE, TRICKLE, FAST, TOP_UP, FAILED } phase_t;

typedef struct {
    uint16_t cell_mv[CELLS];
    int8_t celsius;
    bool plugged;
} reading_t;

typedef struct {
    phase_t phase;
    uint8_t retries;
    uint8_t flags;
} charger_t;

static const struct {
    int8_t up_to_celsius;
    uint16_t milliamps;
} derating[] = {{0, 0}, {10, 400}, {35, 2000}, {HOT_C, 900}};

static void extremes(const reading_t *reading, uint16_t *low, uint16_t *high)
{
    *low = *high = reading->cell_mv[0];
    for (int i = 1; i < CELLS; i++) {
        if (reading->cell_mv[i] < *low)
            *low = reading->cell_mv[i];
        else if (reading->cell_mv[i] > *high)
            *high = reading->cell_mv[i];
    }
}

static uint16_t allowed_current(int8_t celsius)
{
    for (size_t i = 0; i < sizeof derating / sizeof derating[0]; i++) {
        if (celsius <= derating[i].up_to_celsius)
            return derating[i].milliamps;
    }
    return 0;
}

uint16_t charge_step(charger_t *charger, const reading_t *reading)
{
    uint16_t low, high, current = 0;

    extremes(reading, &low, &high);
    charger->flags = 0;
    if (reading->celsius > HOT_C)
        charger->flags |= FLAG_HOT;
    if (high - low > MAX_SPREAD_MV && low >= EMPTY_MV)
        charger->flags |= FLAG_UNEVEN;

    switch (charger->phase) {
    case IDLE:
        if (!reading->plugged || high >= FULL_MV)
            break;
        charger->phase = TRICKLE;
        /* fall through */
    case TRICKLE:
        current = allowed_current(reading->celsius) / 8;
        if (low >= EMPTY_MV && charger->flags == 0)
            charger->phase = FAST;
        break;
    case FAST:
    case TOP_UP:
        if (charger->flags != 0 && ++charger->retries > 3) {
            charger->phase = FAILED;
            break;
        }
        current = allowed_current(reading->celsius);
        if (high >= FULL_MV || (charger->phase == TOP_UP && low > FULL_MV - 50)) {
            charger->phase = TOP_UP;
            current >>= 2;
        }
        break;
    default:
        charger->phase = FAILED;
    }
    return reading->plugged ? current : 0;
}
