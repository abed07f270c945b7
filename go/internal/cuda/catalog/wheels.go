package catalog

import (
	"cmp"
	"strconv"
)

// FirstWithOneWheelDir is the first major of CUDA whose wheels share a directory. Add-ons keep their own.
const FirstWithOneWheelDir = 13

// OneWheelDir returns the shared directory, relative to site-packages.
func OneWheelDir(major int) string { return "nvidia/cu" + strconv.Itoa(major) + "/lib" }

// WheelDir returns the directory of the row's library in a wheel that has its own, relative to site-packages.
func (c *Component) WheelDir() string {
	owner := c.HeaderOwner()
	return cmp.Or(owner.InWheel, "nvidia/"+owner.Name+"/lib")
}
