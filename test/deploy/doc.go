// Package deploy tests the packages, image, chart and examples in deploy/, with the tools that users run them with.
//
// Its tests carry the integration tag. Those that install a package or build the image need root, for chroot.
package deploy
