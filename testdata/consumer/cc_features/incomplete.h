#pragma once

NeverDeclared make();
