package catalog

import (
	"cmp"
	"strconv"
)

// FirstWithOneWheelDir is the first major of CUDA whose wheels share a directory. Add-ons keep their own.
const FirstWithOneWheelDir = 13

// OneWheelDir returns that directory, from site-packages.
func OneWheelDir(major int) string { return "nvidia/cu" + strconv.Itoa(major) + "/lib" }

// WheelDir returns where a wheel with a directory of its own has the row's library, from site-packages.
func (c *Component) WheelDir() string {
	owner := c.HeaderOwner()
	return cmp.Or(owner.InWheel, "nvidia/"+owner.Name+"/lib")
}
