# Redraws the manual's pictures.

.PHONY: images

image = cd examples && $(abspath $<) $2 --width 900 --no-javascript -o ../docs/images/$1.svg

images: $(BUILD)/flamesvg
	$(call image,pictures-flame,cpu.pb.gz --minwidth 2.5 --title 'A shop service')
	$(call image,pictures-treemap,cpu.pb.gz --layout treemap --image-height 440 --max-bytes 90000)
	$(call image,pictures-heat,stalls/server.cpuprofile.gz --layout heatmap --image-height 360)
	$(call image,reading-origin,orders/slow.pb.gz --colors origin --minwidth 2)
	$(call image,reading-packages,orders/slow.pb.gz --fold dependencies --colors package)
	$(call image,reading-sandwich,orders/slow.pb.gz --sandwich debugf)
	$(call image,reading-diff,diff orders/slow.pb.gz orders/fixed.pb.gz --fold dependencies)
	$(call image,size,size site/dist --image-height 340 --title 'A small site by gzip size')
