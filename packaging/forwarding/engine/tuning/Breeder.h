#pragma once

#include "engine/tuning/NsgaOperators.h"

namespace tracklens {

using Breeder = NsgaOperators;

} // namespace tracklens
