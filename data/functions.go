package data

// The functions by which WoWHead classes the NPCs of a city.
const (
	auctioneer    = "Auctioneer"
	banker        = "Banker"
	battlemaster  = "Battlemaster"
	collector     = "Collector"
	innkeeper     = "Innkeeper"
	merchant      = "Merchant"
	quartermaster = "Quartermaster"
	questGiver    = "Quest Giver"
	stableMaster  = "Stable Master"
	trainer       = "Trainer"
	weaponMaster  = "Weapon Master"
)

// Functions returns the eleven NPC functions of World of Warcraft, in
// alphabetical order. Other games bring their own.
func Functions() []string {
	return []string{
		auctioneer, banker, battlemaster, collector, innkeeper, merchant,
		quartermaster, questGiver, stableMaster, trainer, weaponMaster,
	}
}
