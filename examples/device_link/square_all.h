#pragma once

void SquareAll(int n, int* values);
