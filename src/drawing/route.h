/* Lines between boxes: finding a way that misses other boxes, and DrawingML's connectors. Lengths are in points. */
#pragma once

#include "drawing/point.h"
#include "opc/xml.h"

typedef struct Rect {
    double x, y, width, height;
} Rect;

/* In the order in which a rectangle numbers its connection sites. */
typedef enum Side { SIDE_TOP, SIDE_LEFT, SIDE_BOTTOM, SIDE_RIGHT, SIDES } Side;

/* DrawingML has connectors of one to five legs. */
enum { ROUTE_POINTS = 6, ALL_SIDES = 15 };

typedef struct Route {
    Point points[ROUTE_POINTS];
    size_t count;
    Side from, to;
    /* It has more legs than its two sides call for. LibreOffice draws a glued line with no more than that, and so does
     * PowerPoint once a shape is moved. */
    bool is_roundabout;
} Route;

typedef LIST(Rect) RectList;
typedef LIST(Route) RouteList;

/* Where a line may begin or end. */
typedef struct Terminal {
    Rect box;
    Point sites[SIDES];
    unsigned sides;     /* Those that it may use, a bit each. */
    unsigned preferred; /* Those that read best. */
} Terminal;

typedef struct Terrain {
    RectList boxes;  /* To keep out of. */
    RouteList lines; /* Not to run along, and seldom to cross. */
    Rect bounds;
    double clearance;
} Terrain;

/* route.c */

/* With a site in the middle of each side. */
Terminal terminal_of(Rect box);
/* The best way in level and upright legs. False if even that runs through a box. */
bool route_find(Route *out, const Terminal *from, const Terminal *to, const Terrain *terrain);
/* The same in one leg, at any angle. */
bool route_find_straight(Route *out, const Terminal *from, const Terminal *to, const Terrain *terrain);
/* Straight, or with a level or upright leg half way between two facing sides. */
Route route_between(Rect from, Side side, Rect to);
/* Whether they cross or run along each other, other than from or to one common site. */
bool routes_cross(const Route *first, const Route *second);
/* How much of a route's length lies inside a box. */
double route_length_inside(const Route *route, Rect box);
/* Larger by a margin all round, or smaller by a negative one. */
Rect rect_grown(Rect box, double margin);
bool rects_meet(Rect first, Rect second);

/* connector.c */

/* Gives an spPr the a:xfrm and the a:prstGeom of a route. */
void connector_draw(Context *ctx, XmlNode *properties, const Route *route, bool is_curved);
/* The route that an spPr draws in `box`, or for a curve its frame. False if it is no line. */
bool connector_read(Route *out, const XmlNode *properties, Rect box);
/* The number of a preset geometry's connection site on a side, or -1. */
int connector_site(const char *preset, Side side);
/* Where the sites of the shape with this spPr lie, and their numbers. `sides` has those whose number is known. */
Terminal connector_terminal(int numbers[SIDES], const XmlNode *properties, Rect box);
/* An adjustment of an spPr's preset geometry, as a share. */
double preset_adjustment(const XmlNode *properties, const char *name, double fallback);
