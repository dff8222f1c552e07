#include "engine/reco/Pipeline.h"
