/* Brings parts and nodes into a package, from another or from itself, with all that their relationships lead to.
 *
 * A copied part keeps its bytes and the ids of its relationships, so what quire does not understand in it stays sound.
 * Each part is copied once. Strict and Transitional are translated into each other. What a format refers to by other
 * means, such as a style by its id, is the format's to carry over. */
#pragma once

#include "opc/package.h"

typedef struct Graft Graft;

/* Where the copy of a relationship leads. Left zeroed, it leads to a copy of the target; within one package, pictures
 * and media are shared instead. */
typedef struct Route {
    Part *target; /* A part of the receiving package that stands for the original target. */
    bool is_dropped;
} Route;

struct Graft {
    Package *from, *to;
    /* Asked about each relationship to a part that has no counterpart yet. May be NULL. */
    int (*route)(Route *out, Graft *graft, const Relationship *link);
    /* Takes a dropped relationship out of a copied part, with what refers to it. With NULL it is only unlinked. */
    int (*drop)(Part *copy, Relationship *link);
    void *payload;

    PartList originals; /* Of the parts that were copied, in order. */

    /* The rest is the graft's own. */
    Map counterparts;
    size_t linked;
};

/* Copies a part, unless it has a counterpart. Its relationships wait for graft_finish, so that several parts which lead
 * to each other can be named first. */
int graft_part(Part **out, Graft *graft, Part *original);
/* Gives the copies their relationships, and copies what those lead to. It may be called again after more copying. */
int graft_finish(Graft *graft);
/* Says that a part of the receiving package stands for an original, which is then never copied. */
int graft_equate(Graft *graft, const Part *original, Part *counterpart);
/* The copy of a part, or what it was equated with; else NULL. */
Part *graft_counterpart(const Graft *graft, const Part *original);

/* Fits `top` and all below it, which were taken or copied from the part `from`, for the tree of the part `to`: their
 * relationships are made there, and their namespaces declared. An attribute whose relationship is dropped goes. */
int graft_nodes(Graft *graft, XmlNode *top, Part *from, Part *to);
/* Whether an attribute holds the id of a relationship. */
bool is_relationship_attribute(const XmlAttribute *attribute);
/* Declares an extension's namespace on a root, and lets older readers ignore it. */
void xml_allow_extension(Context *ctx, XmlNode *root, const char *prefix, const char *uri);
