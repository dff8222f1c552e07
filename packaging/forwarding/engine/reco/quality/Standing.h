#pragma once

#include "engine/reco/quality/Ranking.h"
