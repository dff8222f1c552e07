#pragma once

#include "engine/cli/options/CommonOptions.h"
