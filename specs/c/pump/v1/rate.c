#include "include/limits_of_pump.h"

int rate_of(int dose, int minutes)
{
    if (dose < 0 || minutes <= 0)
        return 0;
    return dose / minutes;
}
