#pragma once

// The engine's documented interface, for other programs: see docs/engine-api.md.

#include "engine/analysis/PreparedTruth.h"
#include "engine/backend/MemoryBudget.h"
#include "engine/backend/Process.h"
#include "engine/conditions/Findings.h"
#include "engine/config/ParameterAccess.h"
#include "engine/io/DetectorFile.h"
#include "engine/io/EventReader.h"
#include "engine/io/PresetFile.h"
#include "engine/io/ResultFiles.h"
#include "engine/reco/Pipeline.h"
