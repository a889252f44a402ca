#include "base/caps.h"

#define LIMIT_DEFAULT(name, value) .name = (value),
const Limits default_limits = {LIMITS(LIMIT_DEFAULT)};

#define LIMIT_NAME(name, value) #name,
const char *const limit_names[] = {LIMITS(LIMIT_NAME) NULL};

uint64_t *limits_at(Limits *limits, size_t index) {
#define LIMIT_MEMBER(name, value) &limits->name,
    uint64_t *const members[] = {LIMITS(LIMIT_MEMBER)};
    return members[index];
}
