#pragma once

#include "engine/reco/output/WriteOutput.h"
