/* A point in a plane. */
#pragma once

typedef struct Point {
    double x, y;
} Point;
