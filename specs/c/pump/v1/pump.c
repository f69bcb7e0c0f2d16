#include "include/limits_of_pump.h"

struct pump {
    int rate;
    unsigned char bubbles;
};

static int capped(int rate)
{
    return rate > MAX_RATE ? MAX_RATE : rate;
}

void start(struct pump *pump, int dose, int minutes)
{
    pump->rate = capped(rate_of(dose, minutes));
}

int must_stop(const struct pump *pump)
{
    return pump->rate > 0 && pump->bubbles > 3;
}

int is_idle(const struct pump *pump)
{
    return pump->rate == 0;
}
